from deskhand.linux.private.libreoffice_recovery import forget_empty_recoveries

ITEM = (
    '<item oor:path="/org.openoffice.Office.Recovery/RecoveryList"><node oor:name="recovery_item_1"'
    ' oor:op="replace"><prop oor:name="TempURL" oor:op="fuse"><value>{}</value></prop>'
    '<prop oor:name="OriginalURL" oor:op="fuse"><value></value></prop></node></item>\n'
)


def test_a_document_with_a_backup_is_still_offered(tmp_path):
    settings = tmp_path / ".config/libreoffice/4/user/registrymodifications.xcu"
    settings.parent.mkdir(parents=True)
    settings.write_text(ITEM.format("") + ITEM.format("file:///backup/plan_0.odt"))
    forget_empty_recoveries(tmp_path)
    assert settings.read_text() == ITEM.format("file:///backup/plan_0.odt")
