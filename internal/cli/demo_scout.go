package cli

import (
	"context"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/scout"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	demoCatalogSize = 400
	demoPollDays    = 7
)

// demoScout crawls a made-up catalog as it was a week ago, and polls it on each day since.
func (a *app) demoScout(ctx context.Context) error {
	query, err := scout.ParseQuery("stars:>=0 fork:true")
	if err != nil {
		return err
	}
	hub := fakehub.Start(sample.Catalog(demoSeed, a.Now().Add(-demoPollDays*24*time.Hour), demoCatalogSize), fakehub.Options{})
	defer hub.Close()
	client := github.New(github.Options{
		Endpoint:    github.Endpoint{REST: hub.URL, GraphQL: hub.URL + "/graphql", Host: demoHost},
		Credentials: github.StaticToken("demo"), Concurrency: a.settings.Concurrency, Logger: a.logger(),
	})
	w, weights := a.warehouse(), a.settings.Scout.Weights
	request := scout.CrawlRequest{Crawl: config.Crawl{MaxEnrichments: a.settings.Concurrency}, Search: query, Weights: weights}
	if _, err := scout.Crawl(ctx, client, w, request, progress.New()); err != nil {
		return err
	}
	daysLeft := demoPollDays
	passDay := func() bool {
		if daysLeft == 0 {
			return false
		}
		daysLeft--
		hub.Edit(sample.PassDay)
		return true
	}
	passDay()
	if _, err := scout.Poll(ctx, client, w, scout.PollRequest{Limit: demoCatalogSize, Again: passDay}, progress.New()); err != nil {
		return err
	}
	scored, err := catalog.Score(ctx, w, weights, hub.Now())
	if err == nil {
		a.infof("Scouted %s made-up repositories, with %d days of star history.", termtext.Number(scored), demoPollDays)
	}
	return err
}
