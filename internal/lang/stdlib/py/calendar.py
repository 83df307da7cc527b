"""Facts about months and days, in English."""

from datetime import date as _date

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)
day_name = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
month_name = ["", *"January February March April May June July August September October November December".split()]
day_abbr, month_abbr = [[name[:3] for name in names] for names in (day_name, month_name)]


def isleap(year):
    return year % 400 == 0 if year % 100 == 0 else year % 4 == 0


def weekday(year, month, day):
    return _date(year, month, day).weekday()


def monthrange(year, month):
    return weekday(year, month, 1), 28 + isleap(year) if month == 2 else 30 + (month + (month > 7)) % 2


def monthcalendar(year, month):
    start, length = monthrange(year, month)
    return [[day if 0 < day <= length else 0 for day in range(monday, monday + 7)] for monday in range(1 - start, length + 1, 7)]


def timegm(moment):
    return (_date(*moment[:3]) - _date(1970, 1, 1)).days * 86400 + moment[3] * 3600 + moment[4] * 60 + moment[5]


def month(theyear, themonth):
    weeks = [" ".join(f"{day or '':2}" for day in week) for week in monthcalendar(theyear, themonth)]
    lines = [f"{month_name[themonth]} {theyear}".center(20), " ".join(name[:2] for name in day_name), *weeks]
    return "".join(line.rstrip() + "\n" for line in lines)
