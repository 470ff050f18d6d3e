// Command api fails if Etio's exported Go API no longer holds all that is recorded beside it.
// With -record it then adds today's API to the promise. Run it as `go run -C .ci/api .`.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"log"
	"os"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

func main() {
	record := flag.Bool("record", false, "record today's API")
	flag.Parse()
	log.SetFlags(0)
	loaded, err := packages.Load(&packages.Config{Dir: "../..", Mode: packages.NeedName | packages.NeedTypes}, ".", "./fault", "./graph", "./sim", "./table")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		log.Fatalf("cannot load the packages: %v", err)
	}
	for _, p := range loaded {
		path := p.Name + ".export"
		err := compare(path, p.Types)
		if *record && (err == nil || errors.Is(err, os.ErrNotExist)) {
			err = write(path, p.Types)
		}
		if err != nil {
			log.Fatalf("%s: %v", p.PkgPath, err)
		}
	}
}

func compare(path string, current *types.Package) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	recorded, err := gcexportdata.Read(bytes.NewReader(content), token.NewFileSet(), map[string]*types.Package{}, current.Path())
	if err != nil {
		return err
	}
	var broken strings.Builder
	if err := apidiff.Changes(recorded, current).TextIncompatible(&broken, false); err != nil || broken.Len() == 0 {
		return err
	}
	return fmt.Errorf("incompatible changes:\n%s", &broken)
}

func write(path string, current *types.Package) error {
	var content bytes.Buffer
	// An empty file set keeps source paths and line numbers out of the record.
	if err := gcexportdata.Write(&content, token.NewFileSet(), current); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}
