package collector

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/cmdline"
)

const usage = `Usage: terraform-provider-hcptf collect --agent-pool NAME... [flags]

Polls the unfinished runs of agent pools, and serves /metrics for Prometheus and /healthz.
It is configured as the provider is, by TFE_HOSTNAME, TFE_ORGANIZATION, TFE_TOKEN (or the
CLI's credentials), TFE_CA_CERT_FILE and TFE_SSL_SKIP_VERIFY.

Flags:
`

type options struct {
	pools      []string
	workspaces []string
	listen     string
	interval   time.Duration
	bounds     Bounds
}

// Main is the collect command. It takes the arguments after the word "collect" and returns the exit status.
func Main(ctx context.Context, version string, args []string, stderr io.Writer) int {
	opts, err := parseOptions(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		_, _ = fmt.Fprintf(stderr, "collect: %v. Use --help to see the flags.\n", err)
		return 2
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	client, err := api.New(api.Config{UserAgent: "terraform-provider-hcptf/" + version + " collect"})
	if err == nil {
		err = serve(ctx, client, opts, slog.New(slog.NewTextHandler(stderr, nil)))
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, "collect:", err)
		return 1
	}
	return 0
}

func parseOptions(args []string, help io.Writer) (opts options, err error) {
	addPools := func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name == "" {
				return errors.New("a pool's name is blank")
			}
			opts.pools = append(opts.pools, name)
		}
		return nil
	}
	flags := flag.NewFlagSet("collect", flag.ContinueOnError)
	flags.Func("agent-pool", "`name` or ID of a pool; for several, repeat the flag or separate them by commas or spaces", addPools)
	flags.Func("workspace", "count only this `workspace`: an ID, or a name with an optional * at either end; repeat it for more "+
		"(default all)", func(target string) error {
		if !api.IsWildcard(target) {
			return errors.New("it must not be blank, and may have * only at its ends")
		}
		opts.workspaces = append(opts.workspaces, target)
		return nil
	})
	flags.StringVar(&opts.listen, "listen", "127.0.0.1:9464", "`address` to serve on")
	flags.DurationVar(&opts.interval, "interval", 15*time.Second,
		"pause between polls; lengthened as needed to stay within 30 run list requests a minute")
	flags.Int64Var(&opts.bounds.Min, "min-agents", 0, "least `number` that hcp_tf_agents_desired reports for each pool")
	flags.Func("max-agents", "greatest `number` that hcp_tf_agents_desired reports for each pool (default no limit)", func(text string) error {
		limit, err := strconv.ParseInt(text, 10, 64)
		if opts.bounds.Max = &limit; err != nil {
			return errors.New("it is not a whole number")
		}
		return nil
	})

	isPool := func(word string) bool { return len(opts.pools) > 0 && addPools(word) == nil }
	switch err = cmdline.Parse(flags, args, isPool, usage, help); {
	case err != nil:
	case len(opts.pools) == 0:
		err = errors.New("name at least one pool with --agent-pool")
	case opts.interval <= 0:
		err = errors.New("--interval must be above zero")
	case !opts.bounds.Valid():
		err = errors.New("--min-agents must be zero or more, and --max-agents no less than it")
	}
	return opts, err
}

// serve polls and answers scrapes until ctx ends.
func serve(ctx context.Context, client *api.Client, opts options, log *slog.Logger) error {
	organization, _ := client.DefaultOrganization()
	if organization == "" {
		return errors.New("set TFE_ORGANIZATION to the organization of the pools")
	}
	listener, err := net.Listen("tcp", opts.listen)
	if err != nil {
		return fmt.Errorf("%w. Choose another address with --listen", err)
	}
	log.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics", "hostname",
		client.Hostname(), "organization", organization)

	results := newMetrics(opts.bounds)
	polls := poller{
		client: client, organization: organization, pools: opts.pools, workspaces: opts.workspaces,
		interval: opts.interval, metrics: results, log: log,
	}
	server := &http.Server{
		Handler: results.handler(), ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return polls.run(ctx) })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), client.Timing().Grace)
		defer cancel()
		_ = server.Shutdown(grace) // A scrape that outlasts the grace is cut off next.
		return server.Close()
	})
	return group.Wait()
}
