from datetime import date

import pytest

from assistant.tools.calculator import worked_out
from assistant.tools.calls import Refusal

TODAY = date(2025, 3, 26)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("17 * 23", "391"),
        ("0.1 + 0.2", "0.3"),
        ("2^10 minus 24", "1,000"),
        ("15% of £1,240", "£186.00"),
        ("80 + 10%", "88"),
        ("80 + 10% + 10%", "96.8"),
        ("0.1 + 0.2 - 0.3", "0"),
        ("123456789012345 / 5", "24,691,357,802,469"),
        ("subtract 3 + 2 from 10", "5"),
        ("1.0000001^1000000000", "2.68810370126e+43"),
        ("1/3 of 90", "30"),
        ("1.5 million / 12", "125,000"),
        ("3k divided by 12", "250"),
        ("2 and a half times 4", "10"),
        ("500 MG in G", "0.5 G"),
        ("500 calories in kJ", "2,092 kJ"),
        ("how many days between 1 January and today", "84 days"),
        ("how many days between 1 March and 1 April 2025", "31 days"),
        ("split 90 between 4", "22.5"),
        ("the square root of 144", "12"),
        ("5 miles in km", "8.04672 km"),
        ("212 F to celsius", "100 celsius"),
        ("how many ounces are in a pound", "16 ounces"),
        ("how many days until 1 April", "6 days"),
        ("how many weeks between 1 January 2025 and 16 January 2025", "2 weeks and 1 day"),
        ("90 days from today", "24 June 2025"),
        ("what day is 4 July 2026", "4 July 2026"),
    ],
)
def test_it_works_out(question, value):
    assert worked_out(question, TODAY).value == value


@pytest.mark.parametrize(
    "question",
    [
        "42",
        "9 am in pm",
        "5 miles in kg",
        "20 C/s in K/s",
        "__import__('os').getpid() + 1",
        "().__class__ * 2",
        "the capital of 2 states",
    ],
)
def test_what_is_no_sum_is_left_alone(question):
    assert worked_out(question, TODAY) is None


@pytest.mark.parametrize("question", ["1 / 0", "9 ** 9 ** 9", "99999 years from today"])
def test_what_has_no_answer_is_refused(question):
    with pytest.raises(Refusal):
        worked_out(question, TODAY)


@pytest.mark.parametrize(
    ("question", "report"),
    [
        ("100 Mb in MB", "12.5 MB"),
        ("1 GB in Gb", "8 Gb"),
        ("8 Kb in KB", "1 KB"),
        ("1 GiB in MiB", "1,024 MiB"),
        ("100 Mbps in MB/s", "12.5 MB/s"),
        ("100 Mb/s in MB/s", "12.5 MB/s"),
        ("100 Cal in kJ", "418.4 kJ"),
        ("1 MW in mW", "1,000,000,000 mW"),
        ("1 Mm in km", "1,000 km"),
        ("1 Mg in mg", "1,000,000,000 mg"),
        ("5 mm in cm", "0.5 cm"),
        ("5 Miles in km", "8.04672 km"),
        ("36 km/h in m/s", "10 m/s"),
        ("1 kwh in kJ", "3,600 kJ"),
        ("1 eV in J", "1.60218e-19 J"),
        ("32 F in C", "0 C"),
        ("2000 mb in GB", "2 GB (mb read as megabytes)"),
        ("1000 mb in kPa", "100 kPa (mb read as millibars)"),
        ("100 mbps in MB/s", "12.5 MB/s (mbps read as megabits per second)"),
        ("500 mw in W", "0.5 W (mw read as milliwatts)"),
        ("2400 mhz in GHz", "2.4 GHz (mhz read as megahertz)"),
        ("100 cal in kJ", "0.4184 kJ (cal read as small calories)"),
        ("100 calories in kJ", "418.4 kJ (calories read as kilocalories)"),
        ("1 ML in L", "1,000,000 L (ML read as megalitres)"),
    ],
)
def test_the_case_of_a_unit_counts_and_a_guess_is_owned_up_to(question, report):
    assert worked_out(question, TODAY).report.partition(" = ")[2] == report


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("1.005 * $1", "$1.01"),
        ("$0.25 / 2", "$0.13"),
        ("$0 - 2.675", "-$2.68"),
        ("$0 - 0.001", "$0.00"),
        ("$1 / 3 * 0.015", "$0.01"),
        ("£10 * 1.05^2", "£11.03"),
        ("€12345678901234567.89 + 0.01", "€12,345,678,901,234,567.90"),
    ],
)
def test_money_is_exact_until_it_is_rounded_half_up(question, value):
    assert worked_out(question, TODAY).value == value
