package dev.tideline.ingest;

import dev.tideline.internal.Answer;
import dev.tideline.internal.WebhookReport;
import dev.tideline.transport.http.Routes;
import dev.tideline.transport.query.InternalCalls;
import dev.tideline.transport.query.InternalSettings;
import dev.tideline.transport.webhook.WebhookReports;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import reactor.core.publisher.Mono;

/** Ingest as its own process. If it is given the internal secret, it takes the reports of webhook services. */
@Configuration(proxyBeanMethods = false)
@Import(IngestConfiguration.class)
public class ClusterIngestConfiguration {
    private static final String SECRET = "tideline.internal.secret";

    @Bean
    @ConditionalOnProperty(SECRET)
    Routes webhookReportRoutes(Environment environment, WebhookReports reports) {
        InternalCalls calls = new InternalCalls(new InternalSettings(environment.getRequiredProperty(SECRET)));
        return () -> List.of(calls.endpoint(
                WebhookReports.PATH,
                WebhookReport.parser(),
                (exchange, report) -> InternalCalls.answer(() -> {
                    exchange.admission().admit(report.getTenant());
                    return reports.report(report).then(Mono.<Answer>empty());
                })));
    }
}
