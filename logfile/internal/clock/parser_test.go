package clock

import (
	"slices"
	"testing"
	"time"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// readColumn returns the times of some cells, as text.
func readColumn(cells ...string) (times []string) {
	var rows []table.Row
	for _, text := range cells {
		rows = append(rows, table.Row{Cells: []string{text}})
	}
	p := NewParser(&cell.Marks{Separator: ';'}, rows, 0)
	for _, r := range rows {
		p.Stamp(&r, 0)
		times = append(times, r.Time.String())
	}
	return times
}

func TestEveryListedLayoutIsFound(t *testing.T) {
	at := time.Date(2024, 11, 23, 17, 0, 0, 0, time.FixedZone("", -5*secondsAnHour))
	want := map[string]string{}
	for i, date := range dates {
		want[date] = "2024-11-23T00:00:00"
		for j, hour := range hours {
			layout := date + joins[(i+j)%len(joins)] + hour
			want[layout] = "2024-11-23T17:00:00"
			if offset := offsets[i%len(offsets)]; offset != "Z07" || hour != "15" && hour != "15-04" { // 17-05 is five past
				want[layout+offset] = "2024-11-23T17:00:00-05:00"
			}
			if other := withMonthFirst(layout); other != "" {
				want[other] = want[layout]
			}
		}
	}
	for layout, want := range want {
		if got := readColumn(at.Format(layout))[0]; got != want {
			t.Errorf("%q is read as %q", at.Format(layout), got)
		}
	}
}

func TestOddCells(t *testing.T) {
	for text, want := range map[string]string{
		"2024-01-31":                    "2024-01-31T00:00:00",
		"2024-01-31 24:00":              "2024-02-01T00:00:00",
		"2016-12-31T23:59:60Z":          "2017-01-01T00:00:00Z",
		"3 SEPT 2024 7:30 pm":           "2024-09-03T19:30:00",
		"2024-01-31 10:00:00,25 MESZ":   "2024-01-31T10:00:00.25+02:00",
		"2024-01-31 10:00 UTC":          "2024-01-31T10:00:00Z",
		"2024-01-31 10:00 GMT+1":        "2024-01-31T10:00:00+01:00",
		"2024-01-31 10:00:00 -0500 EST": "2024-01-31T10:00:00-05:00",
		"2024-02-30 10:00":              "",
		"1234":                          "",
		"10:00":                         "",
		"Total":                         "",
	} {
		const usual, read = "2024-01-30 08:00:00", "2024-01-30T08:00:00"
		if got := readColumn(usual, usual, text, usual); !slices.Equal(got, []string{read, read, want, read}) {
			t.Errorf("with %q the column is read as %q", text, got)
		}
	}
}

func FuzzParser(f *testing.F) {
	f.Add("31/01/24 23", "1/31/2024 11:59 PM")
	f.Add("1706745599.25", "23:59:59")
	f.Fuzz(func(t *testing.T, first, second string) {
		if got := readColumn(first, second, first); got[0] != got[2] && got[1] == "" {
			t.Errorf("%q is read as %q, and after no time as %q", first, got[0], got[2])
		}
	})
}
