package setting

import "testing"

func TestPackagesReadOfTheirOwnArguments(t *testing.T) {
	const message = "column \"--x `y`\": use `type=age=count`, `skip=2`, `header=no`, `from` or --row-weights"
	for got, want := range map[string]string{
		AsPython(message): "column \"--x `y`\": use `type={\"age\": \"count\"}`, `skip=2`, `header=\"no\"`, `from_` or `row_weights`",
		AsR(message):      "column \"--x `y`\": use `type = list(\"age\" = \"count\")`, `skip = 2`, `header = \"no\"`, `from` or `row_weights`",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
