//go:build etio_lean

package table

import (
	"context"
	"errors"
	"io"
)

// The build tag etio_lean leaves out the libraries for workbooks and Parquet.

func (r *reading) readWorkbook(context.Context, *io.SectionReader) error {
	return errors.New("this build (tag etio_lean) cannot read .xlsx workbooks; save the table as CSV")
}

func (r *reading) readParquet(context.Context, *io.SectionReader) error {
	return errors.New("this build (tag etio_lean) cannot read Parquet; save the table as CSV")
}

func (r *reading) readFolder(context.Context, string) error {
	return errors.New("this is a folder, and this build (tag etio_lean) cannot read Parquet")
}
