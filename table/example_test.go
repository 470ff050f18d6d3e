package table_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/etio/etio/table"
)

func ExampleRead() {
	const text = "dose;cured\n1,5;yes\n2,25;no\nNA;yes\n4,75;no\n"
	data, err := table.Read(context.Background(), strings.NewReader(text), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range data.Columns {
		fmt.Println(column.Name, column.Kind, column.Values, column.Levels)
	}
	// Output:
	// dose continuous [1.5 2.25 NaN 4.75] []
	// cured binary [1 0 1 0] [no yes]
}
