def draw_rain(totals):
    totals.plot.bar(x="town", y="rain", ylabel="Rain (mm)", legend=False)
