package collector

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// The first two are named as HashiCorp's Kubernetes operator names them, so that its dashboards work.
var (
	runsMetric = prometheus.NewDesc("hcp_tf_runs", "Unfinished runs of an agent pool, by status.",
		[]string{"run_status", "agent_pool_id", "agent_pool_name"}, nil)
	totalMetric = prometheus.NewDesc("hcp_tf_runs_total", "Unfinished runs of an agent pool.",
		[]string{"agent_pool_id", "agent_pool_name"}, nil)
	desiredMetric = prometheus.NewDesc("hcp_tf_agents_desired", "Agents that the pool's runs can use, within the minimum and maximum.",
		[]string{"agent_pool_id", "agent_pool_name"}, nil)
	errorsMetric  = prometheus.NewDesc("hcp_tf_collector_errors_total", "Polls that failed for any pool.", nil, nil)
	successMetric = prometheus.NewDesc("hcp_tf_collector_last_success_timestamp_seconds",
		"When a poll last succeeded for every pool; 0 if none has.", nil, nil)
)

// reading is the latest that is known of one pool.
type reading struct {
	pool   api.AgentPool
	demand Demand
}

// metrics holds the results of polls. A failed poll leaves the readings as they were, and a pool
// that has never been read has no series, so that an outage cannot pass for zero demand.
type metrics struct {
	bounds Bounds

	mu sync.Mutex
	// readings is keyed by the name or ID that the user gave.
	readings    map[string]reading
	failures    int
	lastSuccess time.Time
	healthy     bool
}

func newMetrics(bounds Bounds) *metrics {
	return &metrics{bounds: bounds, readings: map[string]reading{}}
}

// record takes in one poll, which may have failed for some pools or all.
func (m *metrics) record(readings map[string]reading, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for given, fresh := range readings {
		// The pool may also be here under its ID or an old name, and a series must be unique.
		for other, old := range m.readings {
			if old.pool.ID != fresh.pool.ID {
				continue
			}
			delete(m.readings, other)
			for status := range old.demand.RunsByStatus {
				if _, counted := fresh.demand.RunsByStatus[status]; !counted {
					fresh.demand.RunsByStatus[status] = 0
				}
			}
		}
		m.readings[given] = fresh
	}
	if m.healthy = err == nil; m.healthy {
		m.lastSuccess = time.Now()
	} else {
		m.failures++
	}
}

// Describe implements prometheus.Collector.
func (*metrics) Describe(out chan<- *prometheus.Desc) {
	for _, metric := range []*prometheus.Desc{runsMetric, totalMetric, desiredMetric, errorsMetric, successMetric} {
		out <- metric
	}
}

// Collect implements prometheus.Collector.
func (m *metrics) Collect(out chan<- prometheus.Metric) {
	m.mu.Lock()
	defer m.mu.Unlock()
	gauge := func(metric *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(metric, prometheus.GaugeValue, float64(value), labels...)
	}
	for _, r := range m.readings {
		for status, count := range r.demand.RunsByStatus {
			gauge(runsMetric, count, status, r.pool.ID, r.pool.Name)
		}
		gauge(totalMetric, r.demand.Runs, r.pool.ID, r.pool.Name)
		gauge(desiredMetric, m.bounds.Clamp(r.demand.RequiredAgents), r.pool.ID, r.pool.Name)
	}
	gauge(successMetric, max(m.lastSuccess.Unix(), 0))
	out <- prometheus.MustNewConstMetric(errorsMetric, prometheus.CounterValue, float64(m.failures))
}

func (m *metrics) handler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		m.mu.Lock()
		healthy := m.healthy
		m.mu.Unlock()
		if !healthy {
			http.Error(w, "the metrics are not current: the last poll failed, or none has finished", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux
}
