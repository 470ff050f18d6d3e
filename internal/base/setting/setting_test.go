package setting

import "testing"

func TestSettingsAreRespelledAndUsersTextIsNot(t *testing.T) {
	for message, want := range map[string]string{
		"leave it out with `exclude`":                   "leave it out with <exclude|>",
		"`header=no` reads it; see `skip_footer`":       "<header|no> reads it; see <skip_footer|>",
		"`missing=\"a`b\"` reads it as missing":         "<missing|\"a`b\"> reads it as missing",
		"column \"`exclude`\" is odd; see `type`":       "column \"`exclude`\" is odd; see <type|>",
		"column \"5\\\" `keep`\" is odd; see `keep`":    "column \"5\\\" `keep`\" is odd; see <keep|>",
		"use `type=my count=continuous`, or `etio fit`": "use <type|my count=continuous>, or `etio fit`",
	} {
		got := Respell(message, func(name, value string) string { return "<" + name + "|" + value + ">" })
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFlags(t *testing.T) {
	const want = "--skip-footer, --header no or --missing=-999"
	if got := AsFlags("`skip_footer`, `header=no` or `missing=-999`"); got != want {
		t.Errorf("got %s", got)
	}
}
