exports_files(["size_report.py"])
