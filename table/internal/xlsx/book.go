// Package xlsx reads the cells of a workbook together with their types.
//
// Excelize opens the file, and reads its sheets' names, styles and shared strings. The cells are
// streamed here, because its own stream leaves out their types and formats, and its other calls
// hold a whole sheet as a tree.
package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Book is an open workbook.
type Book struct {
	Sheets []Sheet

	file     *excelize.File
	formats  []numberFormat // by style
	strings  []string
	from1904 bool
	// uncalculated is set by programs that write a zero for each formula and leave the work to Excel.
	uncalculated bool
}

// Sheet names a sheet of a Book.
type Sheet struct {
	Name    string
	Visible bool

	content []byte
}

// Open reads a workbook that unpacks to at most limit bytes, all of it into memory.
func Open(in io.Reader, limit int64) (*Book, error) {
	file, err := excelize.OpenReader(in, excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, err
	}
	b := &Book{file: file, formats: numberFormats(file)}
	parts, err := b.sheetParts()
	if err != nil {
		return nil, err
	}
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		b.Sheets = append(b.Sheets, Sheet{Name: sheet.Name, Visible: sheet.State == "" || sheet.State == "visible", content: parts[sheet.ID]})
	}
	b.from1904 = file.WorkBook.WorkbookPr != nil && file.WorkBook.WorkbookPr.Date1904
	calculation := file.WorkBook.CalcPr
	b.uncalculated = calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	return b, b.loadStrings()
}

// sheetParts gives the content of the parts that the workbook refers to, by their ids.
func (b *Book) sheetParts() (map[string][]byte, error) {
	parts, relations := map[string][]byte{}, ""
	for key, value := range b.file.Pkg.Range {
		name, _ := key.(string)
		name = strings.ToLower(name)
		parts[name], _ = value.([]byte)
		if strings.HasSuffix(name, "_rels/workbook.xml.rels") {
			relations = max(relations, name)
		}
	}
	if relations == "" {
		return nil, errors.New("it lacks its list of sheets")
	}
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if err := b.decoder(parts[relations]).Decode(&list); err != nil {
		return nil, err
	}
	byID := map[string][]byte{}
	for _, relation := range list.Relationship {
		target, absolute := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(relation.Target, `\`, "/")), "/")
		if !absolute {
			target = path.Join(path.Dir(path.Dir(relations)), target)
		}
		byID[relation.ID] = parts[target]
	}
	return byID, nil
}

func (b *Book) loadStrings() error {
	if len(b.Sheets) == 0 {
		return errors.New("it has no sheets")
	}
	// Excelize parses the shared strings when it is first asked for a row.
	rows, err := b.file.Rows(b.Sheets[0].Name)
	if err != nil {
		return err
	}
	defer rows.Close()
	if _, err := rows.Columns(excelize.Options{RawCellValue: true}); err != nil {
		return err
	}
	for _, item := range b.file.SharedStrings.SI {
		b.strings = append(b.strings, item.String())
	}
	return nil
}

func (b *Book) decoder(content []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = b.file.CharsetReader
	return decoder
}
