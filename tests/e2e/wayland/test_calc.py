import openpyxl
import pytest
from support import calc


@pytest.mark.slow
def test_libreoffice_is_read_and_filled_through_its_model(person, host):
    calc.set_up_profile(host, person.home)
    book = openpyxl.Workbook()
    book.active["A1"], book.create_sheet("Other")["A1"] = "=1/0", "needle"
    book.save(person.home / "stock.xlsx")
    person.open("localc", "--nologo", "stock.xlsx", SAL_USE_VCLPLUGIN="gtk3")

    assert 'A="#DIV/0!"' in calc.first_read(host, "stock.xlsx")
    assert 'row 1 A="needle"' in host.read(query="needle")
    assert 'row 2 A="2" B="4"' in host.do("fill", "Other.A2:B2", text="2\t=A2*2")
    assert "A1:B2 selected" in host.do("click", "A1:B2")
    assert person.is_undisturbed()
