package logfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDiscreteColumns(t *testing.T) {
	log := generate("time,code,level,lamp", 100, func(i int) any { return fmt.Sprintf("%d,%d.0,%d.5,on", i, i, i) })
	r := open(t, log, Options{Discrete: []string{"CODE", "la*", "t*"}})
	if layout := r.Layout(); !slices.Equal(layout.Discrete, []string{"code", "lamp"}) || !slices.Equal(layout.Numbers, []string{"code", "level"}) {
		t.Errorf("got %+v", layout)
	}
	later, err := OpenAs(strings.NewReader(log), "log.csv", r.Layout())
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"code":  "<nil>",
		"level": `the model was learned without "level" in --discrete`,
		"time":  `--discrete names column "time", which is not learned`,
		"cod":   `--discrete "cod" matches no column`,
	} {
		if err := later.Check(Options{Discrete: []string{name}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
