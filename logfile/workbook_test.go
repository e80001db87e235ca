package logfile

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// A testSheet has its rows from the top left, and a format for each of its first columns.
type testSheet struct {
	name    string
	formats []string
	rows    [][]any
}

func workbook(from1904 bool, sheets ...testSheet) string {
	book := excelize.NewFile()
	book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
	for _, s := range sheets {
		must(book.NewSheet(s.name))
		for i, row := range s.rows {
			book.SetSheetRow(s.name, fmt.Sprint("A", i+1), &row)
		}
		for i, format := range s.formats {
			column := string(rune('A' + i))
			book.SetCellStyle(s.name, column+"1", fmt.Sprint(column, len(s.rows)), must(book.NewStyle(&excelize.Style{CustomNumFmt: &format})))
		}
	}
	return must(book.WriteToBuffer()).String()
}

// heaterSheet holds some of [heaterRows], with formats that hide part of each value.
func heaterSheet(name string, from, to int, above ...[]any) testSheet {
	s := testSheet{name, []string{"m/d/yy", `0 "days"`}, append(above, []any{"time", "temp"})}
	for i := from; i < to; i++ {
		s.rows = append(s.rows, []any{minute(i), 18 + float64(i%7)/2})
	}
	return s
}

var notesSheet = testSheet{name: "Notes", rows: [][]any{{"Site", "Hall"}, {"By", "a logger"}}}

func TestWorkbooks(t *testing.T) {
	clean, whole := "time,temp\n"+strings.Replace(heaterRows("%s,%v"), " 00:00:00", "", 1), heaterSheet("Log", 0, 40)
	for name, log := range map[string]string{
		"plain":           workbook(false, whole),
		"from 1904":       workbook(true, whole),
		"under a title":   workbook(false, heaterSheet("Log", 0, 40, []any{"Heater"}, []any{"Serial", 123}, nil)),
		"after its notes": workbook(false, notesSheet, whole),
		"in two sheets":   workbook(false, heaterSheet("March", 0, 38), heaterSheet("April", 38, 40)),
	} {
		t.Run(name, func(t *testing.T) { wantSame(t, log, clean, Options{}) })
	}

	other := heaterSheet("Other", 0, 30)
	other.rows[0][1] = "level"
	two := workbook(false, other, whole)
	wantSame(t, two, clean, Options{Sheet: "log"})
	if got := failure(strings.NewReader(two)); !strings.Contains(got, `"Other", "Log" hold different tables; choose one with --sheet`) {
		t.Error(got)
	}
}

func TestWorkbookValuesAreSpeltAsInCSV(t *testing.T) {
	log := workbook(false, testSheet{"Log", []string{"General", "0%", "[Red]0.0E+00", "hh:mm", "[h]:mm", `d\.m\.yyyy hh:mm`, "d-mmm"}, [][]any{
		{"plain", "share", "small", "opens", "lasts", "due", "day", "flag", "code"},
		{0.1234567890123, -0.075, 1.25e-7, 0.75, 30 * time.Hour, 45352.5 + 0.25/86400, 45352, true, "007"},
	}})
	options := Options{Outputs: strings.Fields("plain share small opens lasts due day flag code")}
	wantSteps(t, open(t, log, options), "2  >0.1234567890123|-7.5|0.000000125|18:00:00|30:00:00|2024-03-01 12:00:00.25|2024-03-01|TRUE|007")
}

func TestArchivesThatAreRefused(t *testing.T) {
	var bomb strings.Builder
	w := zip.NewWriter(&bomb)
	must(w.Create("[Content_Types].xml"))
	must(w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	w.Close()
	for log, want := range map[string]string{
		bomb.String(): "log: the workbook unpacks to more than the limit",
		zipped("[Content_Types].xml", strings.Repeat(" ", 9<<20)): "log: a part of the workbook unpacks to more than the limit",
		workbook(false):                            "log: the log is empty",
		zipped("a.csv", "", "b.csv", ""):           "log: the zip archive holds 2 files",
		zipped("a.zip", zipped("a.csv", cleanCSV)): "log: the file is compressed twice",
		zipped("content.xml", ""):                  "log: this kind of workbook is not read",
	} {
		if got := failure(strings.NewReader(log)); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzWorkbook(f *testing.F) {
	fuzzLogs(f, workbook(false, notesSheet, heaterSheet("Log", 0, 3)), zipped("a.csv", cleanCSV))
}
