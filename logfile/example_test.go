package logfile_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile"
)

func ExampleOpen() {
	file := strings.NewReader("Session;Action;Level\nA;fill;1,50\nB;drain;0,0\n")
	r, err := logfile.Open(file, "tank.csv", logfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range r.Columns() {
		fmt.Printf("%s: %s\n", column.Name, column.Role)
	}
	for {
		step, err := r.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(step.Line, step.Episode, step.Inputs, step.Outputs)
	}
	fmt.Println(r.Notes())
	// Output:
	// Session: episode
	// Action: input
	// Level: output
	// 2 A [fill] [1.5]
	// 3 B [drain] [0]
	// [tank.csv:2: commas in numbers are read as decimal marks, so "1,50" is 1.5]
}

func ExampleWriter() {
	w, err := logfile.NewWriter(os.Stdout, experience.Layout{Inputs: []string{"action"}, Outputs: []string{"lamp"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range []experience.Step{
		{Episode: "1", Inputs: []string{""}, Outputs: []string{"off"}}, // seen at the reset
		{Episode: "1", Inputs: []string{"press"}, Outputs: []string{"on"}, Last: true},
	} {
		if err := w.Write(step); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// episode,action,lamp,truncated
	// 1,,off,false
	// 1,press,on,true
}
