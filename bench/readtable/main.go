// Command readtable reads a table and prints its number of cells, for read_csv.py to time.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/etio/etio/table"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: readtable FILE")
	}
	t, err := table.ReadFile(context.Background(), os.Args[1], table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Rows() * len(t.Columns))
}
