# fails: rain_by_town
def rain_by_town(readings):
    return readings.groupby("town", as_index=False, sort=False)["rain"].sum()
