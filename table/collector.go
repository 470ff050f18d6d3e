package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// collector sorts the records below the header into rows and the rest.
type collector struct {
	*reading
	layout
	typed       typedSource // nil for text
	headerCells []string
	capacity    int
	used        int // columns that store their cells
	// held are the latest records, which are notes if the file ends with them and rows otherwise.
	held               []heldRecord
	line, previousLine int // of the latest two records
	lastBlank          int // the line of the latest blank record
	// Bare separators are worth a warning only between rows.
	bareLines []int
	skipped   skippedLines
}

// readRecords finds the table among a source's records and stores its cells.
func (r *reading) readRecords(ctx context.Context, in source, expectedRows int) error {
	typed, _ := in.(typedSource)
	if r.options.SkipFooter > 0 {
		in = &footless{in: in, count: r.options.SkipFooter}
	}
	sample, err := sampleRecords(in)
	if err != nil {
		return err
	}
	filled := slices.DeleteFunc(slices.Clone(sample), func(record record) bool { return isBlank(record.bytes()) })
	if len(filled) == 0 {
		return errors.New("the file is empty")
	}
	c := &collector{reading: r, typed: typed, layout: findLayout(filled, &r.options)}
	if err := c.start(filled); err != nil {
		return err
	}
	r.startThinning(c.used)
	if err := c.reserve(min(expectedRows+expectedRows/32+len(filled), c.mostRows())); err != nil {
		return err
	}
	for _, record := range sample {
		if c.firstData < len(filled) && record.line >= filled[c.firstData].line {
			if err := c.take(record.bytes(), record.line); err != nil {
				return err
			}
		}
	}
	for count := 0; ; count++ {
		cells, line, err := in.Next()
		if errors.Is(err, io.EOF) {
			return c.finish()
		}
		if err == nil && count%1024 == 0 {
			err = ctx.Err()
		}
		if err == nil {
			err = c.take(cells, line)
		}
		if err != nil {
			return err
		}
	}
}

// start names the columns and reports what lies above the rows.
func (c *collector) start(sample []record) error {
	titles, names, rowNames := sample[:c.firstData], make([]string, c.width), false
	if c.header >= 0 {
		titles, c.headerCells = sample[:c.header], sample[c.header].cells
		names, rowNames = c.alignHeader(sample[c.firstData:])
		units := sample[c.header+1 : c.firstData]
		if len(units) > 0 && c.joinGroups(names, sample[c.header], units[0]) {
			units = units[1:]
		} else if len(titles) > 0 && repeatsName(names) && c.joinGroups(names, titles[len(titles)-1], sample[c.header]) {
			titles = titles[:len(titles)-1]
		}
		c.skipped.add("below the header as units", units...)
	}
	c.skipped.add("above the table", titles...)
	switch {
	case c.header < 0 && c.options.Header == HeaderAuto:
		c.warn("no-header", nil, "%s %d looks like data, so the columns are called V1, V2 and so on; `header=yes` takes it for their names", c.places.noun, sample[c.firstData].line)
	case c.doubtful:
		c.warn("numeric-header", nil, "%s %d holds numbers but was taken for the columns' names; `header=no` reads it as data", c.places.noun, sample[c.header].line)
	}
	if err := c.nameColumns(names, c.header >= 0); err != nil {
		return err
	}
	c.columns[0].headless = rowNames
	c.used = c.usedColumns()
	return nil
}

// joinGroups names the columns after two rows, as in "before mass" and "after mass", if the upper
// one has merged cells.
func (c *collector) joinGroups(names []string, upper, lower record) bool {
	if c.typed == nil {
		return false
	}
	groups := c.typed.spread(upper.line)
	if slices.Equal(groups, upper.cells) || len(groups) != len(names) {
		return false
	}
	for j, name := range lower.cells {
		names[j] = name
		if groups[j] != name {
			names[j] = strings.TrimSpace(groups[j] + " " + name)
		}
	}
	return true
}

func repeatsName(names []string) bool {
	named := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" })
	return len(named) > len(slices.Compact(named))
}

// alignHeader returns a name for each cell of a row, and whether it added one for R's row names.
func (c *collector) alignHeader(rows []record) (names []string, rowNames bool) {
	names = slices.Clone(c.headerCells)
	if names[0] == "#" && len(names) == c.width+1 {
		names = names[1:]
	} else if c.separator == ' ' || c.separator == ',' && len(names) > 1 && !strings.HasPrefix(names[0], "# of ") && !slices.Contains(c.numeric, false) && !strings.Contains(names[0][min(2, len(names[0])):], " ") {
		names[0] = strings.TrimPrefix(names[0], "# ")
	}
	for len(names) > c.width && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	regular, trailing := 0, true
	for _, row := range rows {
		if len(row.cells) == c.width {
			regular++
			trailing = trailing && isBlank(row.bytes()[min(len(names), c.width):])
		}
	}
	switch {
	case len(names) < c.width && trailing && regular > 0:
		return append(names, make([]string, c.width-len(names))...), false
	case len(names) == c.width-1 && len(names) > 1 && len(rows) > 0 && len(rows[0].cells) == c.width:
		return append([]string{""}, names...), true
	}
	return names, false
}

func (c *collector) mostRows() int {
	if c.thinning != nil {
		return c.thinning.most
	}
	return maxCells / max(c.used, 1)
}

// makeRoom makes room for at least one more row.
func (c *collector) makeRoom() error {
	switch {
	case c.rows < c.mostRows():
		return c.reserve(min(c.rows+c.rows/3+16, c.mostRows()))
	case c.thinning != nil:
		c.thin(c.thinning.kept * 3 / 2)
		return nil
	}
	return tooManyCells(0)
}

// reserve makes room for that many rows.
func (c *collector) reserve(rows int) error {
	// The old copies leave holes that the larger ones do not fit.
	if err := checkMemory(rows, c.used, 1+float64(c.rows)/float64(rows)); err != nil {
		return err
	}
	// Left alone, the garbage collector would let the old copies pile up to twice the table's size.
	const collectAfter = 2 << 20 // cells
	abandoned := 0
	for _, column := range c.columns {
		if column.ignored {
			continue
		}
		abandoned += len(column.cells)
		column.cells = append(make([]float64, 0, rows), column.cells...)
		if abandoned > max(collectAfter, c.rows*c.used/5) {
			runtime.GC()
			abandoned = 0
		}
	}
	c.capacity = rows
	return nil
}

func (c *collector) take(cells [][]byte, line int) error {
	c.previousLine, c.line = c.line, line
	if len(cells) != len(c.columns) || len(cells[0]) == 0 || cells[0][0]-'0' >= 10 && cells[0][0] != '-' || c.isHeader(cells) {
		const longestFooter = 100
		switch {
		case isBlank(cells):
			c.lastBlank = line
			if len(cells) > 1 && c.separator != 0 && len(c.bareLines) < longestFooter {
				c.bareLines = append(c.bareLines, line)
			}
			return nil
		case c.hasGivenLabels(cells):
		case c.isHeader(cells):
			c.skipped.add("for repeating the header", newRecord(cells, line))
			return nil
		case isComment(string(cells[0])) && (len(cells) != len(c.columns) || c.numeric[0]):
			c.skipped.add("as a comment", newRecord(cells, line))
			return nil
		case isSummary(cells) || c.mayBeNote(cells):
			if c.held = append(c.held, heldRecord{newRecord(cells, line), c.followsGap(line)}); len(c.held) > longestFooter {
				return c.release(1)
			}
			return nil
		}
	}
	if len(c.held) > 0 {
		if err := c.release(len(c.held)); err != nil {
			return err
		}
	}
	return c.addRow(cells, line)
}

// followsGap reports whether a blank line comes just before this one. A sheet leaves its blank rows out.
func (c *collector) followsGap(line int) bool {
	if c.separator == 0 {
		return c.previousLine > 0 && line > c.previousLine+1
	}
	return line == c.lastBlank+1
}

func (c *collector) isHeader(cells [][]byte) bool {
	return len(cells) > 1 && slices.EqualFunc(cells, c.headerCells, func(text []byte, name string) bool { return string(text) == name }) &&
		!c.doubtful && !slices.ContainsFunc(c.headerCells, cell.IsNumber)
}

// release turns the first held records into rows.
func (c *collector) release(count int) error {
	for _, record := range c.held[:count] {
		if err := c.addRow(record.bytes(), record.line); err != nil {
			return err
		}
	}
	c.held = c.held[count:]
	return nil
}

func (c *collector) addRow(cells [][]byte, line int) error {
	if len(cells) != len(c.columns) {
		// A row may lack the stray separator that ends the others.
		last := len(c.columns) - 1
		if len(cells) != last || !c.columns[last].unnamed || c.header < 0 || len(cells[last-1]) == 0 || c.columns[last].observed() {
			return c.ragged(len(cells), line)
		}
		cells = append(cells, nil)
	}
	if c.rows == c.capacity {
		if err := c.makeRoom(); err != nil {
			return err
		}
	}
	for len(c.bareLines) > 0 && c.bareLines[0] < line {
		c.skipped.add("for having only empty cells", record{line: c.bareLines[0]})
		c.bareLines = c.bareLines[1:]
	}
	if c.typed != nil {
		c.typed.storeRow(line, c.columns, &c.options)
	} else {
		for j, column := range c.columns {
			if !column.ignored {
				column.add(cells[j], &c.options)
			}
		}
	}
	c.places.add(c.rowsSeen(), line)
	c.rows++
	return nil
}

func (c *collector) ragged(cells, line int) error {
	advice := "mend the line, or see `skip`, `skip_footer` and `separator`"
	if cells > len(c.columns) {
		advice = "put quotes around a cell that holds the separator, or see `skip` and `separator`"
	}
	return fmt.Errorf("%s %d has %s where the table has %s (separated by %s); %s",
		c.places.noun, line, plural(cells, "cell"), plural(len(c.columns), "column"), separatorName(c.separator), advice)
}

func (c *collector) finish() error {
	if err := c.release(c.footerStart()); err != nil {
		return err
	}
	for _, note := range c.held {
		c.skipped.add("below the table", note.record)
	}
	c.skipped.report(c.reading)
	return nil
}
