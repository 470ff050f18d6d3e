package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/table"
)

func readWithTableFlags(input string, arguments ...string) (got *table.Table, err error) {
	var flags tableFlags
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) (err error) {
		got, err = newClient(cmd).ReadTable(cmd.Context(), "-", flags.options)
		return err
	}}
	flags.register(cmd)
	cmd.SetIn(strings.NewReader(input))
	cmd.SetOut(io.Discard)
	cmd.SetErr(io.Discard)
	cmd.SetArgs(arguments)
	err = cmd.Execute()
	return got, err
}

func TestTableFlagsReachTheReader(t *testing.T) {
	const input = "x\nMass, dry:size:a=b:n:do:junk\n1,250:big:1:-999::0\n2,500:wee:2:3:n:0\n3,750:mid:3:4::0\n"
	got, err := readWithTableFlags(input, "--skip", "1", "--separator", ":", "--decimal", "comma", "--header", "yes", "--missing", "-999",
		"--exclude", "junk", "--log", "Mass, dry", "--type", "a=b=categorical,n=count", "--levels", "size=wee,mid,big", "--intervened", "do")
	if err != nil {
		t.Fatal(err)
	}
	const want = "[{Mass, dry continuous [1.25 2.5 3.75] [] [] true} {size ordinal [2 0 1] [wee mid big] [] false} " +
		"{a=b categorical [0 1 2] [1 2 3] [] false} {n count [NaN 3 4] [] [false true false] false}]"
	if fmt.Sprint(got.Columns) != want {
		t.Errorf("got %v", got.Columns)
	}
}

func TestMalformedTableFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"--type=x":          "NAME=KIND",
		"--type=x=binray":   `did you mean "binary"?`,
		"--separator=ab":    "one ASCII character",
		"--decimal=;":       "point or comma",
		"--header=perhaps":  "yes or no",
		"--levels=x":        "NAME=LOW",
		"--columns=x,wrong": `standard input: --columns: unknown column "wrong"`,
	} {
		_, err := readWithTableFlags("x,y\n1,2\n", flag)
		if err == nil || !strings.Contains(setting.AsFlags(err.Error()), want) {
			t.Errorf("%s: got %v, want %s", flag, err, want)
		}
	}
}
