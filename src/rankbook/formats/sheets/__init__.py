"""The games sheet and the players sheet, as CSV, TSV or a workbook."""
