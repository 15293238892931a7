package view

import (
	"strconv"
	"strings"

	"greppy/filters/run/buildlog"
)

// Counts words a log's totals: "2 errors, 1 warning; 1 test failed, 40 passed".
// It is empty if all are zero.
func Counts(c buildlog.Counts) string {
	var faults, tests, all []string
	if c.Errors > 0 {
		faults = append(faults, Plural(c.Errors, "error"))
	}
	if c.Warnings > 0 {
		faults = append(faults, Plural(c.Warnings, "warning"))
	}
	for i, n := range []int{c.Failed, c.Passed, c.Skipped} {
		outcome := []string{" failed", " passed", " skipped"}[i]
		if n > 0 && len(tests) == 0 {
			tests = append(tests, Plural(n, "test")+outcome)
		} else if n > 0 {
			tests = append(tests, strconv.Itoa(n)+outcome)
		}
	}
	for _, group := range [][]string{faults, tests} {
		if len(group) > 0 {
			all = append(all, strings.Join(group, ", "))
		}
	}
	return strings.Join(all, "; ")
}

// Plural returns n and the noun that agrees with it.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
