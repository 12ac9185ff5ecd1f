title: Rain in three towns
points: 10
problems: [weather.yaml]
