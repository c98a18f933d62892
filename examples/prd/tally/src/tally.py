import csv
import re


def parse_amount(text):
    match = re.fullmatch(r"(\d+)(?:\.(\d{1,2}))?", text.strip())
    if not match:
        raise ValueError(f"not an amount: {text}")
    return int(match[1]) * 100 + int((match[2] or "").ljust(2, "0"))


def dollars(cents):
    return f"{cents // 100}.{cents % 100:02}"


def split(cents, people):
    return [cents // people] * people


def read_expenses(path):
    with open(path, newline="") as file:
        return [(row["category"], parse_amount(row["amount"])) for row in csv.DictReader(file)]
