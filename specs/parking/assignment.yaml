title: "Lab: a parking garage"
points: 20
problems: [pay.yaml, garage.yaml, fee_tests.yaml]
