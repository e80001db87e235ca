// Package cli is the piaget command: its flags, messages, progress and exit codes.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/report"
)

const (
	exitSuccess = 0
	exitFound   = 1
	exitError   = 2
)

// errFound ends a command that has reported an incident or a difference.
var errFound = errors.New("something was found")

// Main runs the command that the process's arguments name, and returns its exit code.
func Main() int { return execute(newConsole(os.Stdout, os.Stderr), os.Args[1:]) }

func execute(c *console, args []string) int {
	root := newRoot(c)
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if format := cmd.Flag("format"); err != nil && !c.paged && format != nil && format.Value.String() == "html" {
		// The shell has made the file already, and a blank page would pass for an all-clear.
		c.writePage(report.FailurePage(cmd.CommandPath(), withRemedy(err)))
	}
	err = cmp.Or(err, c.out.Flush())
	if err == errFound {
		if err = c.out.Flush(); err == nil || errors.Is(err, syscall.EPIPE) {
			return exitFound
		}
	}
	// A reader such as `head` that has seen enough is no fault.
	if err == nil || errors.Is(err, syscall.EPIPE) && errors.Is(c.out.Flush(), syscall.EPIPE) {
		return exitSuccess
	}
	c.say("%s", withRemedy(err))
	return exitError
}

// Commands returns the tree of commands and flags, to be described rather than run.
func Commands() *cobra.Command {
	root := newRoot(newConsole(os.Stdout, os.Stderr))
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

func newRoot(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "piaget",
		Short: "Learn how a black box works, as short rules with the hidden state behind them",
		Example: `  piaget learn door.csv -o door.json    learn rules from a log
  piaget predict door.json today.csv    predict another log
  piaget check door.json today.csv      report what is unusual in it
  piaget read export.csv                print a log as it is understood
  piaget show door.json --format dot    draw the model
  piaget run drink-machine              learn by acting on a world`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(c.out)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(learnCommand(c), readCommand(c), predictCommand(c), checkCommand(c), acceptCommand(c), diffCommand(c), showCommand(c), nameCommand(c), runCommand(c), worldsCommand(c),
		experimentCommand(c), curvesCommand(c), replicateCommand(), versionCommand())
	return root
}

// arguments accepts from least to most arguments, and otherwise recalls the command's form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return fmt.Errorf("an argument is missing; write `%s`", cmd.UseLine())
		} else if len(args) > most {
			return fmt.Errorf("%q is one argument too many; write `%s`", args[most], cmd.UseLine())
		}
		return nil
	}
}

// withRemedy words an error, and adds what to do about a file that cannot be opened.
func withRemedy(err error) string {
	if path, ok := err.(*fs.PathError); ok && path.Op != "write" {
		return fmt.Sprintf("%s: %v; check the path and its permissions", path.Path, path.Err)
	}
	return strings.TrimSpace(err.Error())
}
