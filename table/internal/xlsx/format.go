package xlsx

import (
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// numberFormat is what a cell's format says of the number in it.
type numberFormat struct {
	calendar bool // it shows a year, month or day
	clock    bool // it shows hours, minutes or seconds
	elapsed  bool // its hours go on past 24
	digits   int  // the width to which it pads with zeros, as for a postcode
}

func numberFormats(file *excelize.File) []numberFormat {
	styles := file.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	custom := map[int]numberFormat{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = parseFormat(format.FormatCode)
		}
	}
	formats := make([]numberFormat, len(styles.CellXfs.Xf))
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		format, found := custom[*style.NumFmtID]
		if !found {
			format = builtInFormat(*style.NumFmtID)
		}
		formats[i] = format
	}
	return formats
}

// builtInFormat follows ECMA-376, part 1, section 18.8.30, with its East Asian and Thai formats.
func builtInFormat(id int) numberFormat {
	between := func(low, high int) bool { return id >= low && id <= high }
	switch {
	case id == 46, id == 79:
		return numberFormat{clock: true, elapsed: true}
	case between(18, 21), between(32, 33), between(45, 47), between(75, 76), id == 78, id == 80:
		return numberFormat{clock: true}
	case between(14, 22), between(27, 36), between(50, 58), between(71, 81):
		return numberFormat{calendar: true}
	}
	return numberFormat{}
}

func parseFormat(code string) numberFormat {
	if len(code) > 1 && len(code) < 20 && strings.Trim(code, "0") == "" {
		return numberFormat{digits: len(code)}
	}
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return numberFormat{}
	}
	var format numberFormat
	letters := ""
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes:
			letters += strings.ToLower(token.TValue)
		case nfp.TokenTypeElapsedDateTimes:
			format.elapsed = true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeGeneral:
			if letters == "" && !format.elapsed {
				return numberFormat{} // any letters that follow are a unit
			}
		}
	}
	format.clock = format.elapsed || strings.ContainsAny(letters, "hs")
	// An m is a minute beside hours or seconds, and else a month.
	format.calendar = strings.ContainsAny(letters, "yd") || letters != "" && !format.clock
	return format
}
