package cell

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/etio/etio/internal/base/formula"
)

func TestParse(t *testing.T) {
	type parsed struct {
		Number
		unit string
	}
	for text, want := range map[string]parsed{
		"3504.":         {Number{Value: 3504, Mark: '.'}, ""},
		"0,125":         {Number{Value: 0.125, Mark: ','}, ""},
		"-1,250":        {Number{Value: -1250, Mark: ',', Doubtful: true}, ""},
		"1.234.567":     {Number{Value: 1234567, Mark: ','}, ""},
		"12,34,567.5":   {Number{Value: 1234567.5, Mark: '.'}, ""},
		"1’234.5":       {Number{Value: 1234.5, Mark: '.'}, ""},
		"($1,234.50)":   {Number{Value: -1234.5, Mark: '.'}, "$"},
		"-£5":           {Number{Value: -5}, "£"},
		"R$ -5":         {Number{Value: -5}, "R$"},
		"1 234,5 €":     {Number{Value: 1234.5, Mark: ','}, "€"},
		"21.5 °C":       {Number{Value: 21.5, Mark: '.'}, "°C"},
		"007":           {Number{Value: 7}, ""},
		"229.56-":       {Number{Value: -229.56, Mark: '.'}, ""},
		"1.229,5- €":    {Number{Value: -1229.5, Mark: ','}, "€"},
		"$ -":           {Number{}, "$"},
		"- €":           {Number{}, "€"},
		"1.234e3":       {Number{Value: 1234, Mark: '.'}, ""},
		"-Infinity":     {Number{Value: math.Inf(-1)}, ""},
		"1234567890123": {Number{Value: 1234567890123}, ""},
	} {
		if number, unit, ok := Parse(text); !ok || (parsed{number, unit}) != want {
			t.Errorf("%q: got %v %q %v, want %v", text, number, unit, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "--1", "1-2", "1/2", "1,2,3", "31.01.2024", "12:30", "0x1F", "1_000", "<5", "A1", "1 2", "5,", "nan", "3+", "12.-", "-5-"} {
		if IsNumber(text) {
			t.Errorf("%q is taken for a number", text)
		}
	}
}

func TestIsDate(t *testing.T) {
	for _, text := range []string{"2024-01-31", "1/31/24", "31. 1. 2024", "31 Jan 2024", "January 5, 2024", "2024-01-31 10:00:00.5+01:00", "9:30 PM", "2024-03", "2024Q1"} {
		if !IsDate(text) {
			t.Errorf("%q is not taken for a date", text)
		}
	}
	for _, text := range []string{"march", "10-19", "2024", "1.5", "A/5 21171", "1990-1999"} {
		if IsDate(text) {
			t.Errorf("%q is taken for a date", text)
		}
	}
}

// FuzzCell holds the fast number parser to strconv, and Clean to undoing Escape.
func FuzzCell(f *testing.F) {
	for _, text := range []string{"1.5", "-1,234", "9007199254740993", "1e23", "0.1234567890123456789012", "($1,234.50)", "5 kg", "'=1", "\x1b[1ma\xe9"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if number, ok := Plain([]byte(text)); ok {
			if number.Doubtful {
				number.Value /= 1000
			}
			want, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
			if err != nil || math.Float64bits(want) != math.Float64bits(number.Value) {
				t.Fatalf("got %v, want %v, %v", number.Value, want, err)
			}
		}
		clean := Clean(text)
		if number, _, _ := Parse(clean); math.IsNaN(number.Value) {
			t.Fatal("NaN")
		}
		if again := Clean(formula.Escape(clean)); again != clean || !utf8.ValidString(clean) {
			t.Fatalf("%q reads back as %q", clean, again)
		}
	})
}
