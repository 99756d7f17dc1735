package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/webhook"
)

// postedReport is the one report that --post sends.
const postedReport = "digest"

func checkPost(command *cobra.Command, request report.Request) error {
	if !strings.EqualFold(request.Report, postedReport) {
		return usage.Errorf("--post sends the digest: run `hubtally report digest --post`")
	}
	for _, name := range []string{"format", "rows", "warehouse", "source"} {
		if command.Flag(name).Changed {
			return usage.Errorf("--post and --%s do not go together: leave one out", name)
		}
	}
	return nil
}

// post sends the digest and does not print it, as a job's log may have more readers than the channel.
func (a *app) post(ctx context.Context, request report.Request) error {
	hook, err := webhook.Parse(a.getenv(webhook.Variable))
	if err != nil {
		return usage.Mark(err)
	}
	result, err := report.Run(ctx, a.warehouse(), a.withSettings(request))
	if err != nil {
		return err
	}
	if result.Document == nil {
		return errors.New("there is no digest to post: run the command without --post to see why")
	}
	a.warnOfData(result)
	cut, err := hook.Post(ctx, result.Document)
	switch {
	case err != nil:
		return err
	case cut > 0:
		a.infof("Posted the digest to %s, with %s of its entries cut to fit.", hook, termtext.Number(cut))
	default:
		a.infof("Posted the digest to %s.", hook)
	}
	return nil
}
