package logfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = cleanCSV
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace(",", "\t", "\n", "\r\n"))
		return text
	}
	for name, log := range map[string]string{
		"tabs":                replace(",", "\t"),
		"semicolons":          replace(",", ";"),
		"bars":                replace(",", "|"),
		"bars and commas":     replace(",", "|", ".", ","),
		"bars under a title":  "Lamp test\n" + replace(",", "|"),
		"single spaces":       replace(",,", ` "" `, ",\n", " NA\n", ",", " "),
		"aligned":             replace(",,", ` ""  `, ",\n", " NA\n", ",", "   ", ".", ","),
		"write.table's own":   "\"episode\" \"action\" \"lamp\" \"level\"\n\"1\" 1 \"go\" \"café\" 1.5\n\"2\" 1 \"stop\" \"\" 2\n\"3\" 2 \"go\" \"on\" NA\n",
		"title of names":      "episode action lamp level\n" + clean,
		"decimal commas":      replace(",", ";", ".", ","),
		"tabs and commas":     replace(",", "\t", ".", ","),
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16 little":       utf16(unicode.LittleEndian),
		"UTF-16 big":          utf16(unicode.BigEndian),
		"CRLF":                replace("\n", "\r\n"),
		"CR":                  replace("\n", "\r"),
		"no final line end":   strings.TrimSpace(clean),
		"spaces":              replace(",", " , ", "\n", "\u00a0\n"),
		"space before quote":  replace(",go", `, "go"`),
		"empty rows":          "\n" + replace("\n", "\n\n , ,,\n  \n"),
		"title":               "Lamp test; second try\n" + clean,
		"padded title":        "Lamp test,,,\n,,,\n" + clean,
		"export details":      "Date,2024-01-02\nBy,\"A\" B,C\n\n" + clean,
		"code fence":          "```\n" + clean + "```\n",
		"full-width digits":   replace("1,stop", "１,stop"),
		"group names":         ",Given,Seen,\n" + clean,
		"separator line":      "sep=|\n" + replace(",", "|"),
		"trailing separators": replace("\n", ",\n"),
		"trailing on rows":    strings.Replace(replace("\n", ",\n"), ",\n", "\n", 1),
		"separate accents":    replace("é", "e\u0301"),
		"number spellings":    replace("1.5", "+15e-1", ",2\n", ",2.00\n"),
		"from R":              "\"\",\"episode\",\"action\",\"lamp\",\"level\"\n\"1\",1,\"go\",\"café\",1.5\n\"2\",1,\"stop\",\"\",2\n\"3\",2,\"go\",\"on\",NA\n",
		"from write.table":    "episode\taction\tlamp\tlevel\n1\t1\tgo\tcafé\t1.5\n2\t1\tstop\t\t2\n3\t2\tgo\ton\tNA\n",
		"from pandas twice":   ",Unnamed: 0,episode,action,lamp,level\n0,0,1,go,café,1.5\n1,1,1,stop,,2.0\n2,2,2,go,on,\n",
	} {
		t.Run(name, func(t *testing.T) {
			first := open(t, clean, Options{})
			want := contents(t, first, nil)
			r, err := Open(iotest.OneByteReader(strings.NewReader(log)), "log.csv", Options{})
			if got := contents(t, r, err); !reflect.DeepEqual(got, want) {
				t.Errorf("Open:\n got %v\nwant %v", got, want)
			}
			r, err = OpenAs(strings.NewReader(log), "log.csv", first.Layout())
			if got := contents(t, r, err); !reflect.DeepEqual(got, want) {
				t.Errorf("OpenAs:\n got %v\nwant %v", got, want)
			}
		})
	}
}

// contents returns the layout and the steps, without their lines, of a log just opened.
func contents(t *testing.T, r *Reader, err error) []any {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	steps, err := readAll(r)
	if err != nil {
		t.Fatal(err)
	}
	for i := range steps {
		steps[i].Line = 0
	}
	return []any{r.Layout(), steps}
}

func TestLinesCountFromTheTopOfTheFile(t *testing.T) {
	r := open(t, "sep=;\r\nLamp test\r\n\r\naction;lamp\r\ngo;\"a\r\nb\"\r\nstop;off\r\n", Options{})
	wantSteps(t, r, "5  go>a\nb", "7  stop>off")
	wantNotes(t, r, `log.csv:2: passed over "Lamp test" and all else above the header on line 4`)
}

func TestSeparatorsInsideSymbols(t *testing.T) {
	wantSteps(t, open(t, "action,out\na;b;c,x;y\nd;e;f,x;z\n", Options{}), "2  a;b;c>x;y", "3  d;e;f>x;z")
	wantSteps(t, open(t, "action\tout\nf(a,b,c)\tok\n", Options{}), "2  f(a,b,c)>ok")
	wantSteps(t, open(t, "action,cell\ngo,\"1,1\"\ngo,\"1,10\"\n", Options{}), "2  go>1,1", "3  go>1,10")
	wantSteps(t, open(t, "event\na|b\nc|d\n", Options{}), "2  >a|b", "3  >c|d")
	wantSteps(t, open(t, "event\nGET /a 200\nGET /b 404\n", Options{}), "2  >GET /a 200", "3  >GET /b 404")
	wantSteps(t, open(t, "My own log\nx y,lamp z w\n1 2,a b c\n", Options{}), "3  >1 2|a b c")
}

func TestSpacesThatDoNotAgreeAreNamed(t *testing.T) {
	log := generate("time temp", 200, func(i int) any { return fmt.Sprint(minute(i).Format(time.DateTime), " ", i) })
	_, err := Open(strings.NewReader(log), "log.csv", Options{})
	_, later := OpenAs(strings.NewReader(log), "log.csv", open(t, "temp\n1\n", Options{}).Layout())
	for _, err := range []error{err, later} {
		if !strings.Contains(fmt.Sprint(err), `"time temp" is read as one column`) {
			t.Errorf("error %v", err)
		}
	}
}

func TestDoubtsAreNoted(t *testing.T) {
	for log, want := range map[string]string{
		"code\n7\n007\n8\n":                             `log.csv:3: "007" is not a plain number, so all of column "code" is read as symbols`,
		"level\nmetres\n1\n2\n":                         `log.csv:2: "metres" is not a plain number, so all of column "level" is read as symbols, exactly as written; if the row holds units`,
		"session,action,door\n-,-,state\n1,push,shut\n": "log.csv:2: the row looks like one of units",
		"action,door\n[-],[state]\npush,shut\n":         "log.csv:2: the row looks like one of units",
		"region\nEU\nNA\nNA\n":                          `log.csv:3: "NA" in column "region" is read as a symbol`,
		"lamp\non\nOn\nON\n":                            `log.csv:3: "on" and "On" in column "lamp" are read as different symbols`,
		"a;b\nx;1.200\nx;1.300\n":                       `log.csv:2: "1.200" in column "b" is read as 1.2; if the mark groups thousands`,
		"a\tb\nx\t1,200\n":                              `log.csv:2: "1,200" in column "b" is read as 1.2; if the mark groups thousands`,
		"go,on\nstop,off\ngo,off\nx,on":                 `log.csv:1: the column names "go", "on" look like data`,
		"event name\ndoor opens\n":                      `log.csv:1: "event name" is read as one column`,
		"episode,lamp\n1,on\n,off\n":                    "log.csv:3: rows without an episode",
		"trace,session\n1,x\n":                          `log.csv: rows are grouped by "session", not by "trace"`,
	} {
		r := open(t, log, Options{})
		if _, err := readAll(r); err != nil {
			t.Fatal(err)
		}
		wantNotes(t, r, want)
	}
}

func TestDashesAndBracketsMayBeSymbols(t *testing.T) {
	for _, log := range []string{"action,door\n-,shut\npush,open\n", "key\n-\n+\n", "from,to\n[1 2],[]\n[2 2],[3]\n"} {
		r := open(t, log, Options{})
		if _, err := readAll(r); err != nil {
			t.Fatal(err)
		}
		wantNotes(t, r)
	}
}
