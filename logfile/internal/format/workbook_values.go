package format

// A cell's format rounds its number, and may hide the seconds of its time. So each format is replaced
// by one that loses nothing, and that marks what kind of value the cell holds.

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/piaget/piaget/logfile/internal/cell"
)

// The marks of kinds are characters for private use.
const (
	stampMark   = "\ue000"
	dateMark    = "\ue001"
	hourMark    = "\ue002"
	percentMark = "\ue003"
)

// literals matches the parts of a format that are no codes, but for [h] and its like.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|e[-+]|am/pm`)

// builtInFormats has a format of the same kind for those that a workbook need not spell out.
var builtInFormats = map[string][]int{
	"%":     {9, 10},
	"yd":    {14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58},
	"h":     {18, 19, 20, 21, 32, 33, 34, 35, 45, 46, 47, 55, 56},
	"yd hm": {22},
}

// markOf returns the mark for a style's format, or "".
func markOf(style *excelize.Style) string {
	format := ""
	for like, ids := range builtInFormats {
		if slices.Contains(ids, style.NumFmt) {
			format = like
		}
	}
	if style.CustomNumFmt != nil {
		format = literals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
	}
	switch date, hour := strings.ContainsAny(format, "yd"), strings.ContainsAny(format, "hs"); {
	case date && hour:
		return stampMark
	case date:
		return dateMark
	case hour:
		return hourMark
	case strings.Contains(format, "%"):
		return percentMark
	}
	return ""
}

func (w *workbook) markFormats() error {
	properties, err := w.book.GetWorkbookProps()
	if err != nil {
		return err
	}
	w.epoch = cell.SerialEpoch
	if properties.Date1904 != nil && *properties.Date1904 {
		w.epoch = float64(time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC).Unix())
	}
	if w.book.Styles.CellXfs == nil {
		return nil
	}
	var marks []string
	for i := range w.book.Styles.CellXfs.Xf {
		style, err := w.book.GetStyle(i)
		if err != nil {
			return err
		}
		marks = append(marks, markOf(style))
	}
	formats := map[string]*int{"": new(math.MaxInt32)} // there is no such format, so the number is left as it is
	for _, mark := range []string{stampMark, dateMark, hourMark, percentMark} {
		i, err := w.book.NewStyle(&excelize.Style{CustomNumFmt: new(`"` + mark + `"0.0000000000`)})
		if err != nil {
			return err
		}
		formats[mark] = w.book.Styles.CellXfs.Xf[i].NumFmtID
	}
	for i, mark := range marks {
		w.book.Styles.CellXfs.Xf[i].NumFmtID = formats[mark]
	}
	return nil
}

// spell writes a marked number as a CSV file would hold it. A percentage is the one that the sheet shows.
func (w *workbook) spell(text string) string {
	unsigned, negative := strings.CutPrefix(text, "-")
	if len(unsigned) <= len(stampMark) || unsigned[:len(stampMark)] < stampMark || unsigned[:len(stampMark)] > percentMark {
		return text
	}
	mark, number := unsigned[:len(stampMark)], unsigned[len(stampMark):]
	if negative {
		number = "-" + number
	}
	if mark == percentMark {
		return cell.Respell(number + "e2")
	}
	seconds := cell.SerialSeconds(cell.Respell(number))
	moment := time.UnixMilli(int64(math.Round((w.epoch + seconds) * 1e3))).UTC()
	switch {
	case seconds < secondsADay*366 && (mark == hourMark || seconds < secondsADay): // a time of day, or a duration
		hours := int(seconds / 3600)
		return fmt.Sprintf("%02d:%s", hours, moment.Format("04:05.999"))
	case mark == dateMark && math.Mod(seconds, secondsADay) == 0:
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime + ".999")
}
