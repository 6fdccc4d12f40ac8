package dev.braid.core.sql.phoenix.survey;

import dev.braid.core.lineage.Topology;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One look at a stream, shared by the reads of all its partitions.
 *
 * @param now the servers' time, taken before all else
 * @param frontier how far open partitions may be read: every event up to it has had the settle time
 *     to appear, and lies in a partition of the topology
 * @param stored the partitions that have index rows
 * @param orphans those of them that have no lineage row, and whose children may have begun earlier
 * @param closedSince for each closed partition, when it was first seen closed
 * @param auditSpacing the time that the cluster gets for each audit of a partition
 * @param audits how many more partitions may look for stragglers until the next survey
 */
public record Survey(
    long now,
    long frontier,
    Topology topology,
    Set<String> stored,
    Set<String> orphans,
    Map<String, Long> closedSince,
    long auditSpacing,
    AtomicInteger audits) {}
