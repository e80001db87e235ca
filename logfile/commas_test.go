package logfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestQuotedCommasGiveTheCleanNumbers(t *testing.T) {
	for clean, marked := range map[string]string{
		"1.472,59.26\n1.5,12.07\n":   `"1,472","59,26"` + "\n" + `"1,5","12,07"` + "\n",
		"1.472,0\n1.481,1\n1.05,1\n": `"1,472",0` + "\n" + `"1,481",1` + "\n" + `"1,05",1` + "\n",
		"999,0.5\n1009,1\n1234567,2": "999,0.5\n" + `"1,009",1` + "\n" + `"1,234,567",2`,
		"1000,0\n1009,1\n":           `"1,000",0` + "\n" + `"1,009",1` + "\n",
	} {
		first := open(t, "a,b\n"+clean, Options{})
		want := contents(t, first, nil)
		r := open(t, "a,b\n"+marked, Options{})
		later, err := OpenAs(strings.NewReader("a,b\n"+marked), "log.csv", first.Layout())
		for _, r := range []*Reader{r, later} {
			if got := contents(t, r, err); !reflect.DeepEqual(got, want) || len(r.Notes()) != 1 {
				t.Errorf("%q:\n got %v, notes %q\nwant %v", marked, got, r.Notes(), want)
			}
		}
	}
}

func TestCommasInDoubtAreNamed(t *testing.T) {
	r := open(t, "cell\n\"3,5\"\n\"3,6\"\n", Options{})
	wantSteps(t, r, "2  >3,5", "3  >3,6")
	wantNotes(t, r, `log.csv:2: "3,5" in column "cell" may be a pair or a number with a decimal comma`)
	wantNotes(t, open(t, "cell\n\"3,5\"\n\"3,6\"\n", Options{Discrete: []string{"cell"}}))
	wantSteps(t, open(t, "cell,x\n\"1,1\",\"2,05\"\n\"1,10\",3\n", Options{}), "2  >1,1|2.05", "3  >1,10|3")

	log := generate("a", 2*awaitedRows, func(int) any { return `"1,234"` }) + `"0,987"`
	later, _ := OpenAs(strings.NewReader(log), "log.csv", open(t, "a\n1\n", Options{}).Layout())
	if _, err := readAll(later); !strings.Contains(fmt.Sprint(err), `log.csv:202: "0,987" in column "a" has a decimal comma`) {
		t.Errorf("error %v", err)
	}
}
