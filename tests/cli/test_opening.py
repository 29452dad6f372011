def test_three_classes_of_which_two_are_ever_predicted_open_as_classes(answer, file, tmp_path):
    answer("report", file("truth,pred\na,b\nb,b\nc,a\n"), "-o", report := tmp_path / "r.html")
    assert "3 classes" in report.read_text("utf-8")
