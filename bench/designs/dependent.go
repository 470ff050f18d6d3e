package main

import (
	"context"
	"fmt"

	"github.com/etio/etio/internal/causal/design"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/table"
)

// falseAlarms asks one question of each labelled table whose rows are independent, with nothing adjusted
// and with everything, and counts the warnings of dependent rows.
func falseAlarms(ctx context.Context, folder string) error {
	entries, err := labelled.Find(folder)
	if err != nil {
		return err
	}
	var tables int
	var alarms [2]int
	for _, entry := range entries {
		if entry.Rows != "independent" {
			continue
		}
		c, err := entry.Read(ctx)
		if err != nil {
			fmt.Println("skipped:", err)
			continue
		}
		for i := range c.Table.Columns {
			cause, outcome, others := questionOf(c, i)
			if outcome == nil {
				continue
			}
			for k, covariates := range [][]*table.Column{nil, others} {
				warnings, err := design.DependentRows(ctx, c.Table, cause, outcome, covariates)
				if err != nil {
					return err
				}
				alarms[k] += len(warnings)
			}
			tables++
			break
		}
	}
	fmt.Printf("of %d tables, %d warn with nothing adjusted, and %d with everything\n", tables, alarms[0], alarms[1])
	return nil
}

// questionOf takes for the outcome the first ordered column that is known to come after the cause, if any.
func questionOf(c *labelled.Case, index int) (cause, outcome *table.Column, others []*table.Column) {
	for j := range c.Table.Columns {
		column := &c.Table.Columns[j]
		switch {
		case j == index:
			cause = column
		case outcome == nil && c.Before(index, j) && column.Kind != table.Categorical:
			outcome = column
		default:
			others = append(others, column)
		}
	}
	return cause, outcome, others
}
