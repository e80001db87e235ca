package clock

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// A layout for [time.Parse] is one of dates, then one of joins and one of hours, then one of offsets.
// It may end after any of these, or start at the hour.
var (
	dates = slices.Concat(
		withMarks("2006/1/2", "2006/Jan/2", "2006/January/2"),
		withMarks("2/1/2006", "2/1/06"), // a [Parser] also tries these with the month first
		withMarks("2/Jan/2006", "2/Jan/06", "2/January/2006", "2/January/06"),
		withMarks("Jan/2/2006", "Jan/2/06", "January/2/2006", "January/2/06"),
		[]string{"Jan 2, 2006", "January 2, 2006", "Jan. 2, 2006", "2 Jan, 2006", "2 January, 2006", "2 Jan. 2006", "2. Jan 2006", "2. January 2006", "2Jan2006", "2Jan06"},
		[]string{"20060102"},
	)
	joins = []string{" ", "T", ", ", ",", "_", ":", "-"}
	hours = []string{
		"15:4:5", "15:4", "15-04-05", "15-04", "15", "3:4:5 PM", "3:4 PM", "3 PM", "3:4:5PM", "3:4PM", "3PM", "3:4:5 pm", "3:4 pm", "3 pm", "3:4:5pm", "3:4pm", "3pm",
		"15.04.05", "15.04", "3.04.05 PM", "3.04 PM", "15_04_05", "15h04", "150405", "1504",
	}
	// partial layouts lack the day.
	partial = []string{"2006-01", "2006/01", "Jan 2006", "January 2006"}
	offsets = []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07"}
)

// syslog lacks the year. It is tried early, or its hour would be taken for one.
const syslog = "Jan 2 15:04:05"

// withMarks returns the layouts with each of the marks that may stand for their slashes.
func withMarks(layouts ...string) (all []string) {
	for _, layout := range layouts {
		for _, mark := range []string{"-", "/", ".", " ", ". "} {
			all = append(all, strings.ReplaceAll(layout, "/", mark))
		}
	}
	return all
}

// withMonthFirst swaps day and month in a layout that starts with both as numbers, and returns "" for any other.
func withMonthFirst(layout string) string {
	rest, ok := strings.CutPrefix(layout, "2")
	if mark, rest, found := strings.Cut(rest, "1"); ok && found && strings.Trim(mark, "-/. ") == "" {
		return "1" + mark + "2" + rest
	}
	return ""
}

// findLayout returns the layout that a text has, with the day first, or "".
func findLayout(text string) string {
	if _, err := time.Parse(time.RFC3339, text); err == nil {
		return time.RFC3339 // which is read fastest
	}
	if whole, _ := fits(syslog, text); whole {
		return syslog
	}
	if layout := extend("", text, dates, joins, hours, offsets); layout != "" {
		return layout
	}
	if layout := extend("", text, partial); layout != "" || !strings.Contains(text, ":") {
		return layout
	}
	return extend("", text, hours, offsets)
}

// extend adds one choice of each part to a layout, for as long as that fits the start of the text.
func extend(start, text string, parts ...[]string) string {
	if len(parts) == 0 {
		return ""
	}
	for _, part := range parts[0] {
		layout := start + part
		whole, begun := fits(layout, text)
		if other := withMonthFirst(layout); other != "" && !whole {
			otherWhole, otherBegun := fits(other, text)
			whole, begun = otherWhole, begun || otherBegun
		}
		if whole {
			return layout
		} else if !begun {
			continue
		}
		if layout := extend(layout, text, parts[1:]...); layout != "" {
			return layout
		}
	}
	return ""
}

// fits reports whether a text has a layout, or else starts with it.
func fits(layout, text string) (whole, begun bool) {
	_, err := time.ParseInLocation(layout, text, time.UTC)
	bad, ok := errors.AsType[*time.ParseError](err)
	return err == nil, ok && bad.LayoutElem == "" && strings.Contains(bad.Message, "extra text")
}
