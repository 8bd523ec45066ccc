"""Writes a plain PDF."""

_RESOURCES = "/Resources << /Font << /F1 3 0 R >> >>"
_FIELD = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (code) /Rect [60 745 300 770] /F 4 >>"


def write_pdf(path, pages, font="Helvetica", leading=14, with_field=False):
    """Each page is a list of lines in Latin-1. The field is on the first."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    fields = f"[{4 + 2 * len(pages)} 0 R]" if with_field else "[]"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields {fields} >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        shown = " ".join(f"<{line.encode('latin-1').hex()}> Tj T*" for line in lines)
        stream = f"BT /F1 11 Tf {leading} TL 60 780 Td {shown} ET"
        extras = f"{_RESOURCES} /Annots {fields if lines is pages[0] else '[]'}"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {extras} >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    objects += [_FIELD] * with_field
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    path.write_text(
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{places}"
        f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    )
