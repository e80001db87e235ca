package logfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

// forever reads as a start, and then as a text again and again.
func forever(start, again string) io.Reader {
	block := strings.Repeat(again, 1+(64<<10)/len(again))
	rest := start
	return readerFunc(func(p []byte) (int, error) {
		if rest == "" {
			rest = block
		}
		n := copy(p, rest)
		rest = rest[n:]
		return n, nil
	})
}

func TestEndlessFilesAreRefused(t *testing.T) {
	megabyte := func(s string) string { return strings.Repeat(s, 1<<20/len(s)) }
	rows := "action,lamp\n" + strings.Repeat("a,on\n", 200)
	for _, c := range []struct{ start, again, want string }{
		{"", "x", "log:1: the row is longer than the limit of 1 MiB"},
		{rows, "x", "log:202: the row is longer than the limit of 1 MiB"},
		{rows + `b,"`, "x\n", "log:202: the row is longer than the limit of 1 MiB"},
		{rows, "\n", "log: too many empty lines"},
		{`{"a": "`, "x", "log:1: the row is longer than the limit of 1 MiB"},
		{`{"a": 1}`, " \n", "log: too many empty lines"},
		{"", "\n", "log: too many empty lines"},
		{"1 2\n1 9 ", "a ", "log:2: the trace is longer than the limit of 32 MiB"},
		{"", gzipped(megabyte("\x00")), "log:1: the row is longer than the limit of 1 MiB"},
		{zstded("a,b\n1,"), zstded(megabyte("2")), "log:2: the row is longer than the limit of 1 MiB"},
		{"a,b\n1,2\n", strings.Repeat(" ", 10_000) + ",\n", "log: too many empty lines"},
	} {
		if testing.Short() && (strings.HasPrefix(c.start, "1 2") || len(c.again) > 10_000) {
			continue
		}
		if got := failure(forever(c.start, c.again)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", table.Quote(c.start), got, c.want)
		}
	}
}

func TestLimitsOfShape(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	list := func(n int) string { return `{"a":[` + strings.Repeat("0,", n-1) + "0]}" }
	value := func(n int) string { return "action,out\ngo," + strings.Repeat("x", n) }
	for log, want := range map[string]string{
		nested(64):                                   "EOF",
		nested(64 + 1):                               "log:1: values are nested deeper than the limit of 64",
		list(format.MaxColumns):                      "EOF",
		list(format.MaxColumns + 1):                  "log:1: there are more columns than the limit",
		value(maxValueBytes):                         "EOF",
		value(maxValueBytes + 1):                     "is longer than the limit of 64 KiB for a value",
		list(format.MaxColumns) + "\n" + `{"b":1}`:   "log:2: there are more columns than the limit",
		`{"` + strings.Repeat("k", 1024+1) + `": 1}`: "is longer than the limit of 1024 bytes",
		"1 2:999999999999\n":                         "log:1: there are more columns than the limit",
		"\x28\xb5\x2f\xfd" + "\x00\xa8\x01\x00\x00":  "log: unpacking needs more memory than the limit of 128 MiB",
	} {
		if got := failure(strings.NewReader(log)); !strings.Contains(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", table.Quote(log), got, want)
		}
	}
}

func TestParquetSizesAreNotTrusted(t *testing.T) {
	// A footer that claims a schema of two billion columns.
	footer := "\x15\x02\x19\xfc\xff\xff\xff\xff\x07"
	log := "PAR1\x15" + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
	if got := failure(strings.NewReader(log)); !strings.HasPrefix(got, "log: the Parquet file is damaged") {
		t.Error(got)
	}

	var file bytes.Buffer
	if err := parquet.Write(&file, []struct{ List []bool }{{make([]bool, format.MaxColumns+1)}}); err != nil {
		t.Fatal(err)
	}
	if got := failure(&file); !strings.HasPrefix(got, "log: there are more columns than the limit") {
		t.Error(got)
	}

	file.Reset()
	if err := parquet.Write(&file, []struct{ Text string }{{strings.Repeat("x", 2<<20)}}, parquet.Compression(&parquet.Zstd)); err != nil {
		t.Fatal(err)
	}
	// The page's size stands after its type, as a varint of four bytes that starts with the lowest bits.
	for size, want := range map[string]string{
		"":                 "log:1: the row is longer than the limit",
		"\x82\x80\x80\x00": "a page does not unpack to its size",
	} {
		log := bytes.Clone(file.Bytes())
		copy(log[len("PAR1\x15\x06\x15"):], size)
		if got := failure(bytes.NewReader(log)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
