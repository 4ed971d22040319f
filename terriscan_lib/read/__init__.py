"""Reading publications: finding a place's figures in them, and checking a citation.

A file is read in these steps, each in the modules named:

1. `documents` recognises the file and divides it into parts: pages, sheets or tables.
2. `pdf` (with `pdf_visibility`), `docx`, `workbooks` and `html` (with `css`) read what a person
   would see. `cubes` reads JSON-stat and SDMX-CSV.
3. `pdf_layout` and `sheets` find the tables, and `table_labels` labels each row and column.
   `pdf_layout` draws on `pdf_lines`, `pdf_blocks`, `pdf_headers` and `pdf_sections`, after
   `pdf_rules` and `pdf_leaves` have divided the page.
4. `printed_figures` reads each number with its scale and sign, by `notation` and `number_formats`.
5. `attribution` judges which place and year a figure is for.
6. `search` ranks a place's figures against a subject, and `citations` checks one of them.

A sweep goes on from step 4. `areas` and `joins` find a city in one of `numbered_tables`, and
`series` and `sentences` list its figures. `anchors` and `selection` choose those that the
registry's words name, by `wording`, `quotients` and `vocabulary`, and `derivations` does the
arithmetic. For a join that a person types, `picking` takes the figures.

`screening` (with `page_outline` and `page_signs`) tells a publication from an error page. `words`,
`glossary` and `place_names` compare labels in seven languages: English, French, Spanish,
Portuguese, Arabic, Vietnamese and Indonesian.
"""
