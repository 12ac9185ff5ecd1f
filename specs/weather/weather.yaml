file: weather.ipynb
parts:
  rain_by_town:
    points: 3
    tests:
      - call: rain_by_town(pd.read_csv('readings.csv'))
        show: public
      - call: "rain_by_town(pd.DataFrame(rows, columns=['town', 'month', 'rain']))"
        for: "rows in [[('Wick', 'May', 4), ('Elm', 'May', 9), ('Wick', 'June', 4)]]"
  wettest:
    points: 2
    tests:
      - call: wettest
  draw_rain:
    points: 3
    tests:
      - plot: "draw_rain(pd.DataFrame({'town': ['Elm', 'Wick'], 'rain': [9, 8]}))"
        labels: [y]
        show: public
  missing_month:
    points: 2
    manual:
      answer: cell
      after: Why might the totals mislead
      question: Does it see that one total covers fewer months, and propose a mean?
