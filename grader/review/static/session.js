// What outlasts a reload of this tab: the marker's place, unsaved typing and the reuse keys.

const KEY = location.pathname; // differs for each run of `grader review`

export const session = {
  part: "",
  work: "", // the digest of the answer on screen
  student: "",
  drafts: {}, // by answer: the points or the comment that were typed, and not yet saved
  reusable: [], // {part, points, comment}; only ever added to, so that each keeps its key
  ...JSON.parse(sessionStorage.getItem(KEY)),
};

export const keepSession = () => sessionStorage.setItem(KEY, JSON.stringify(session));
