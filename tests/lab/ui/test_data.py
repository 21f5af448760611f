"""Questions, offers and the files in use, on the page."""

from io import BytesIO

import openpyxl
from apptesting import on_tab, opened, session, upload, widget, words


def file(name, text):
    return name, text if isinstance(text, bytes) else text.encode(), "text/plain"


def test_a_question_shows_each_reading_and_a_button_chooses_it():
    app = upload(opened(), file("pay.tsv", "hours\tpay\n1\t900\n2\t1.200\n3\t1.500\n"))
    assert "1. It is 1.2 line hours pay 2 1 900 3 2 1.2 4 3 1.5 2. It is 1200" in words(app)
    assert "+ 300.0" in words(app.button("reading-1").click().run(), "gd-verdict")


def test_text_columns_are_offered_beside_the_verdict():
    rows = "".join(f"{row % 4},{'ny'[row > 4]},{row % 4 + 10 * (row > 4)}\n" for row in range(9))
    app = upload(opened(), file("cost.csv", "age,smoker,y\n" + rows))
    assert "The text column smoker is not in the fit" in words(app)
    app.button("add-text-columns").click().run()
    assert "× (smoker = y" in words(app, "gd-verdict")
    assert "not in the fit" not in words(app)


def test_names_in_the_wrong_encoding_are_put_right_in_one_click():
    app = on_tab(upload(opened(), file("a.csv", "小时,y\n1,3\n2,5\n4,8\n".encode("gbk"))), "Data")
    assert "× 小时" in words(app.button("encoding-gb18030").click().run(), "gd-verdict")


def test_the_way_back_from_leaving_out_every_row_is_on_the_page():
    app = on_tab(upload(opened(), file("a.csv", "x,y\n1,3\n2,5\n4,8\n")), "Data")
    assert "Every row is left out" in words(widget(app.text_input, "leave_out").set_value("2-4").run())
    assert "2 rows are used" in words(widget(app.text_input, "leave_out").set_value("4").run())


def test_two_large_workbooks_pair_one_at_a_time():
    app = opened()
    for name, slope in (("ages", 1), ("heights", 3)):
        book = openpyxl.Workbook()
        for cell in [name, *(slope * row**0.5 for row in range(2000))]:
            book.active.append([cell])
        book.save(saved := BytesIO())
        upload(app, file(f"{name}.xlsx", saved.getvalue()))
    assert [source.name for source in session(app).data] == ["ages.xlsx", "heights.xlsx"]
    assert "× ages" in words(app, "gd-verdict")
