package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/command"
	"github.com/piaget/piaget/world/gym"
)

// A worldChoice is the world that a command's arguments name: WORLD, or a program after --.
type worldChoice struct {
	timeout time.Duration

	// These are set by open.
	name  string
	files []string // that the world may read, and no output may replace
	// simulated says that the world runs inside piaget, where steps cost nothing and move nothing.
	simulated bool
}

func (choice *worldChoice) addFlags(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&choice.timeout, "timeout", command.DefaultTimeout, "give up on a program that is silent for this `TIME`")
}

// worldArguments accepts a program after --, or else from least to one arguments.
func worldArguments(least int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch dash := cmd.ArgsLenAtDash(); {
		case dash < 0:
			return arguments(least, 1)(cmd, args)
		case dash == len(args):
			return errors.New("nothing follows --; give a program and its arguments there")
		case dash > 0:
			return fmt.Errorf("give the world %q or a program after --, not both", args[0])
		}
		return nil
	}
}

// open returns a world that the caller must close.
func (choice *worldChoice) open(c *console, cmd *cobra.Command, args []string) (world.World, error) {
	if choice.timeout <= 0 {
		return nil, errors.New("--timeout must be more than 0, such as 90s or 5m")
	}
	choice.name = strings.Join(args, " ")
	options := command.Options{Timeout: choice.timeout}
	if cmd.ArgsLenAtDash() >= 0 {
		choice.files = existing(args)
		return command.Start(c.catchInterrupt().stepping, args, options)
	}
	if id, ok := strings.CutPrefix(choice.name, gym.Prefix); ok {
		return gym.Open(c.catchInterrupt().stepping, id, options)
	}
	choice.simulated = true
	if strings.EqualFold(filepath.Ext(choice.name), ".json") {
		choice.files = modelFiles(choice.name)
		return simulate(choice.name)
	}
	if builtin.IsFile(choice.name) {
		choice.files = args
	}
	return builtin.Open(choice.name)
}

func simulate(path string) (world.World, error) {
	model, err := piaget.Load(path)
	if err != nil {
		return nil, err
	}
	w, err := model.World()
	if err != nil {
		return nil, fmt.Errorf("%s cannot serve as a world: %w", path, err)
	}
	return w, nil
}

// closeWorld only notes a bad end, since by then the work is done.
func (c *console) closeWorld(w world.World) {
	if err := world.Close(w); err != nil {
		c.say("note: %v", err)
	}
}

func existing(paths []string) (found []string) {
	for _, path := range paths {
		if _, err := stat(path); err == nil {
			found = append(found, path)
		}
	}
	return found
}
