package logfile_test

import (
	"strings"
	"testing"

	"github.com/piaget/piaget/logfile"
)

func TestResetsShowTheInputsOfARecording(t *testing.T) {
	const header = "episode,dx,dy,x,y,truncated\n"
	for log, want := range map[string]string{
		header + "1,,,0,0,false\n1,1,0,1,0,true\n2,,,0,0,false\n":            "dx dy",
		header + "1,,,,0,false\n1,1,0,1,0,true\n2,,,0,0,false\n":             "dx dy",
		header + "1,,,,0,false\n1,1,0,,0,false\n1,1,0,2,0,false\n":           "dx dy",
		header + "1,,,,,false\n1,1,0,1,0,false\n":                            "",
		header + "1,,,0,0,false\n1,1,0,1,0,true\n2,1,0,1,0,false\n":          "",
		"episode,dx,dy,x\n1,,,0\n1,1,0,1\n":                                  "",
		"episode,action,reply,x,truncated\n1,,,0,false\n1,push,ok,1,false\n": "action",
	} {
		r, err := logfile.Open(strings.NewReader(log), "log", logfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Layout().Inputs, " "); got != want {
			t.Errorf("got the inputs %q, want %q, in\n%s", got, want, log)
		}
	}
}

func TestRecordedSensorsKeepTheirRoleUnderAnyName(t *testing.T) {
	for log, want := range map[string]string{
		"episode,action,time,step,input,truncated\n1,,0,0,0,false\n1,a,2,1,1,false\n":                        "time step input",
		"episode,dx,dy,time,truncated\n1,,,0,false\n1,1,0,1,false\n":                                         "time",
		"episode,action,time,x,truncated\n1,,2024-05-01 10:00:00,0,false\n1,a,2024-05-01 10:00:01,1,false\n": "x",
		"episode,step,action,x,truncated\n1,0,,0,false\n1,1,a,1,false\n":                                     "x",
	} {
		r, err := logfile.Open(strings.NewReader(log), "log", logfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Layout().Outputs, " "); got != want {
			t.Errorf("got the outputs %q, want %q, in\n%s", got, want, log)
		}
	}
}
