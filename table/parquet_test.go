//go:build !etio_lean

package table_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/xuri/excelize/v2"

	"github.com/etio/etio/table"
)

const damagedOrLean = "damaged"

func typedSeeds(t testing.TB) [][]byte {
	return [][]byte{typedParquet(t), pandasFile(t, pandasMetadata), polarsFile(t, polarsSchema),
		[]byte(mergedWorkbook(t)), []byte(formatted(t, "lap", excelize.Style{NumFmt: 46}, 0.5, 1.5))}
}

func parquetFile[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) []byte {
	var out bytes.Buffer
	if err := parquet.Write(&out, rows, options...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func kinds(t *table.Table) string {
	var described []string
	for _, column := range t.Columns {
		described = append(described, fmt.Sprint(column.Kind, column.Levels))
	}
	return strings.Join(described, "; ")
}

const pandasMetadata = `{"index_columns": ["customer", {"kind": "range", "start": 0, "stop": 3, "step": 1}], "attributes": {"low": NaN}, "columns": [
{"field_name": "grade", "pandas_type": "categorical", "numpy_type": "int8", "metadata": {"num_categories": 3, "ordered": true}},
{"field_name": "region", "pandas_type": "categorical", "numpy_type": "int8", "metadata": {"num_categories": 3, "ordered": false}},
{"field_name": "when", "pandas_type": "object", "numpy_type": "period[M]", "metadata": null},
{"field_name": "wait", "pandas_type": "object", "numpy_type": "timedelta64[ns]", "metadata": null}]}`

func pandasFile(t testing.TB, metadata string) []byte {
	type row struct {
		Grade    string `parquet:"grade,dict"` // the dictionary lists them as they come
		Region   int64  `parquet:"region"`
		Country  string `parquet:"country"`
		Code     string `parquet:"code"`
		When     int64  `parquet:"when"`
		Wait     *int64 `parquet:"wait"`
		Customer int64  `parquet:"customer"`
	}
	return parquetFile(t, []row{
		{"trainee", 10, "NA", "35", 360, new(int64(13e9)), 9007199254740992},
		{"senior", 2, "na", "7", 361, nil, 9007199254740993},
		{"boss", 3, "-", "10", -1, new(int64(5e8)), 7},
	}, parquet.KeyValueMetadata("pandas", metadata))
}

func TestPandasMetadata(t *testing.T) {
	content := string(pandasFile(t, pandasMetadata))
	got := read(t, content, table.Options{})
	if want := "ordinal [trainee senior boss]; categorical [2 3 10]; categorical [- NA na]; categorical [7 10 35]; binary []"; kinds(got) != want {
		t.Errorf("got %s", kinds(got))
	}
	if !strings.HasSuffix(show(got), "wait=13 _ 0.5") || fmt.Sprint(got.SetAside) != "[{when date} {customer identifier}]" {
		t.Errorf("got %s, %v", show(got), got.SetAside)
	}
	got = read(t, content, table.Options{Time: "when", Unit: "customer", Columns: []string{"code", "country"},
		Types: map[string]table.Kind{"code": table.Continuous}, Missing: []string{"-"}})
	if want := "customer=<9007199254740992> <9007199254740993> <7>; when=<2000-01> <2000-02> <1969-12>"; showDesign(got.Design) != want || show(got) != "code=35 7 10; country=<NA> <na> _" {
		t.Errorf("got %s and %s", showDesign(got.Design), show(got))
	}
}

// polarsSchema is what Polars 1.44 writes for the columns grade, an Enum of junior, mid and sen;ior;
// shop, a Categorical; and wait, a Duration in microseconds.
const polarsSchema = "/////8IBAAAIAAAAAAAAAPL///8UAAAABAABAAAACgALAAgACgAEAPj///8MAAAACAAIAAAABAADAAAA2AAAAEgAAAAEAAAA7P///zAAAAAgAAAAGAAAAAESAAAQABIABA" +
	"AQABEACAAAAAwAAAAAAPr///8CAAYABgAEAAQAAAB3YWl0AAAAAFr///98AAAAdAAAAFAAAABIAAAACAAAAAEUAAABAAAABAAAAFj///8YAAAABAAAAAgAAAAwOzA7dTMy" +
	"OwAAAAAQAAAAX1BMX0NBVEVHT1JJQ0FMMgAAAAAAAAAA8P///wEAAAAAAAAADAAAAAgAEAAEAAwASv///yAAAABI////BAAAAHNob3AAAAAA5v///6gAAACcAAAAdAAAAG" +
	"wAAAAYAAAAARQSABoABAAYABkACAAMABAAFAABAAAABAAAAPT///8sAAAADAAAAAgADAAEAAgAFgAAADY7anVuaW9yMzttaWQ3O3Nlbjtpb3IAABAAAABfUExfRU5VTV9W" +
	"QUxVRVMyAAAAAAAAAAD2////EAAAAAEACgAJAAAABAAIAPb///8IAAAAAAAGAAgABAD8////BAAEAAUAAABncmFkZQA="

func polarsFile(t testing.TB, schema string) []byte {
	type row struct {
		Grade string `parquet:"grade,dict"`
		Shop  string `parquet:"shop,dict"`
		Wait  int64  `parquet:"wait"`
	}
	return parquetFile(t, []row{{"sen;ior", "low", 13e6}, {"junior", "high", 5e5}, {"mid", "other", 0}}, parquet.KeyValueMetadata("ARROW:schema", schema))
}

func TestArrowSchema(t *testing.T) {
	got := read(t, string(polarsFile(t, polarsSchema)), table.Options{})
	if kinds(got) != "ordinal [junior mid sen;ior]; categorical [high low other]; continuous []" || !strings.HasSuffix(show(got), "wait=13 0.5 0") {
		t.Errorf("got %s and %s", kinds(got), show(got))
	}
}

func TestBrokenMetadataLeavesParquetsOwnTypes(t *testing.T) {
	got := read(t, string(polarsFile(t, polarsSchema[:200])), table.Options{})
	if len(got.Columns) != 3 || codes(got) != "unread-metadata" {
		t.Errorf("got %s, %v", show(got), got.Warnings)
	}
}

// FuzzFrameMetadata changes only the metadata, which FuzzRead seldom does without breaking the footer.
func FuzzFrameMetadata(f *testing.F) {
	f.Add(pandasMetadata, uint8(9))
	f.Add(polarsSchema, uint8(0))
	f.Fuzz(func(t *testing.T, metadata string, choice uint8) {
		checkAccepted(t, pandasFile(t, metadata), choice)
		checkAccepted(t, polarsFile(t, metadata), choice)
	})
}

func TestParquetDatesOrderTheRows(t *testing.T) {
	type row struct {
		Day int32 `parquet:"day,date"`
		At  int64 `parquet:"at,timestamp(millisecond)"`
		X   float64
	}
	content := string(parquetFile(t, []row{{18262, 1577836800500, 1}, {-1, -1000, 2}}))
	for name, want := range map[string]string{"day": "day=<2020-01-01> <1969-12-31>", "at": "at=<2020-01-01T00:00:00.5> <1969-12-31T23:59:59>"} {
		if got := showDesign(read(t, content, table.Options{Time: name}).Design); got != want {
			t.Errorf("got %s", got)
		}
	}
}

// terseCodec writes no bytes for no values, as the Java library does.
type terseCodec struct{ snappy.Codec }

func (c *terseCodec) Encode(into, plain []byte) ([]byte, error) {
	if len(plain) == 0 {
		return into[:0], nil
	}
	return c.Codec.Encode(into, plain)
}

func TestPageOfNulls(t *testing.T) {
	type row struct {
		Gap *float32
		X   float64
	}
	content := parquetFile(t, []row{{nil, 1.5}}, parquet.DataPageVersion(2), parquet.Compression(&terseCodec{}))
	if got := read(t, string(content), table.Options{}); show(got) != "X=1.5" || fmt.Sprint(got.SetAside) != "[{Gap empty}]" {
		t.Errorf("got %s, %v", show(got), got.SetAside)
	}
}

func TestFolderOfParquetIsOneTable(t *testing.T) {
	type row struct{ X float64 }
	root := t.TempDir()
	save := func(name string, content []byte) {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save("g=a%2Fb/year=2020/part-10.parquet", parquetFile(t, []row{{2.5}}))
	save("g=a%2Fb/year=2020/part-2.parquet", parquetFile(t, []row{{0.5}, {1.5}}))
	save("g=c/year=__HIVE_DEFAULT_PARTITION__/0", parquetFile(t, []row{{3.5}}))
	save("_SUCCESS", nil)
	got, err := table.ReadFile(t.Context(), root, table.Options{})
	if err != nil || show(got) != "X=0.5 1.5 2.5 3.5; g=<a/b> <a/b> <a/b> <c>; year=2020 2020 2020 _" {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, c := range []struct {
		content []byte
		want    string
	}{{parquetFile(t, []struct{ Y float64 }{{1}}), "differ from those of"}, {[]byte("x,y\n1,2\n"), "not Parquet"}} {
		save("g=c/year=2021/0", c.content)
		if _, err := table.ReadFile(t.Context(), root, table.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
