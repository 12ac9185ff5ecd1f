# fails: draw_rain
def draw_rain(totals):
    plt.plot(totals["town"], totals["rain"])
    plt.ylabel("Rain (mm)")
