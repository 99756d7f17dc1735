package catalog

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

const (
	// trialGap is a month, less enough for polls on the same date of February and March.
	trialGap = 27*24*time.Hour + 12*time.Hour
	// fewestJudged is 3 because two repositories always correlate fully.
	fewestJudged = 3
)

var errShortHistory = errors.New("too little history to test: it takes 3 repositories that each have two snapshots by one date " +
	"and another about 30 days later. Run `hubtally scout poll` weekly for six weeks, or add older snapshots with `hubtally scout import FILE`")

// Trial is how well the guesses of one date ordered the growth that followed.
type Trial struct {
	Date         time.Time
	Repositories int
	// Each is Spearman's correlation over the same repositories, or nil if there was nothing to order.
	Score, Forecast, Gained *float64
}

type judgedRow struct {
	Score    float64 `db:"score"`
	Forecast float64 `db:"forecast"`
	Gained   float64 `db:"gained"`
	Outcome  float64 `db:"outcome"`
}

// trialDatesSQL is the last snapshot time of each day that has a month of history after it, the newest first. $1 is now.
const trialDatesSQL = `WITH days AS (SELECT max(taken_at) AS date FROM scout.repo_snapshots WHERE taken_at <= $1::TIMESTAMP GROUP BY taken_at::DATE)
	SELECT date FROM days WHERE date::DATE <= (SELECT max(date)::DATE - 30 FROM days) ORDER BY date DESC`

// trialSQL judges the guesses of one date by the snapshots up to now.
func trialSQL(weights config.Weights, date, now time.Time) string {
	then := Moment{AsOf: date}
	return then.fill("backtest", "{repositories}", then.repositoriesSQL(), "{last_read}", timestamp(now),
		"{scores}", then.scoresAmongSQL("FROM past", weights), "{growth}", then.growthSQL("past", DefaultWindow))
}

// Backtest tests the score, the forecast and the plain gain on up to limit past dates, and gives the oldest first.
func Backtest(ctx context.Context, w *warehouse.Warehouse, weights config.Weights, now time.Time, limit int) ([]Trial, error) {
	if limit < 1 {
		return nil, usage.Errorf("--dates is %d: give 1 or more", limit)
	}
	var trials []Trial
	err := w.Read(ctx, func(lease *warehouse.Lease) error {
		dates, err := warehouse.Select[time.Time](ctx, lease, trialDatesSQL, now)
		if err != nil {
			return err
		}
		latest := now
		for _, date := range dates {
			if date.After(latest) || len(trials) == limit {
				continue
			}
			rows, err := warehouse.Select[judgedRow](ctx, lease, trialSQL(weights, date, now))
			if err != nil {
				return err
			}
			if len(rows) >= fewestJudged {
				trials = append(trials, judge(date, rows))
				latest = date.Add(-trialGap)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(trials) == 0 {
		return nil, errShortHistory
	}
	slices.Reverse(trials)
	return trials, nil
}

func judge(date time.Time, rows []judgedRow) Trial {
	var scores, forecasts, gains, outcomes []float64
	for _, row := range rows {
		scores = append(scores, row.Score)
		forecasts = append(forecasts, row.Forecast)
		gains = append(gains, row.Gained)
		outcomes = append(outcomes, row.Outcome)
	}
	return Trial{date, len(rows), spearman(scores, outcomes), spearman(forecasts, outcomes), spearman(gains, outcomes)}
}
