import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.types.*;
import java.io.*;
import java.nio.file.*;
import java.util.Scanner;

/**
 * Trains MALLET a few sweeps at a time. For each line of input, a number of sweeps, it prints the seconds that they
 * took, and writes the counts as (word, topic, count). Words are numbered as they first appear.
 */
public class Mallet {
    public static void main(String[] arguments) throws IOException {
        Alphabet words = new Alphabet();
        InstanceList documents = new InstanceList(words, null);
        for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
            FeatureSequence tokens = new FeatureSequence(words);
            for (String word : line.split(" ")) tokens.add(word);
            documents.add(new Instance(tokens, null, null, null));
        }
        int topics = Integer.parseInt(arguments[2]);
        ParallelTopicModel model = new ParallelTopicModel(
            topics, topics * Double.parseDouble(arguments[3]), Double.parseDouble(arguments[4])) {
            // It would otherwise be worked out every ten sweeps, only to be logged.
            @Override public double modelLogLikelihood() { return 0; }
        };
        ParallelTopicModel.logger.setLevel(java.util.logging.Level.WARNING);
        model.setNumThreads(Integer.parseInt(arguments[5]));
        model.setRandomSeed(Integer.parseInt(arguments[6]));
        model.setOptimizeInterval(0);
        model.setTopicDisplay(0, 0);
        long started = System.nanoTime();
        model.addInstances(documents);
        long spent = System.nanoTime() - started;
        for (Scanner input = new Scanner(System.in); input.hasNextInt(); spent = 0) {
            model.setNumIterations(input.nextInt());
            started = System.nanoTime();
            model.estimate();
            spent += System.nanoTime() - started;
            write(model, arguments[1]);
            System.out.println(spent / 1e9);
        }
    }

    static void write(ParallelTopicModel model, String path) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
            for (int word = 0; word < model.numTypes; word++) {
                for (int packed : model.typeTopicCounts[word]) {
                    if (packed == 0) break;
                    out.writeInt(word);
                    out.writeInt(packed & model.topicMask);
                    out.writeInt(packed >> model.topicBits);
                }
            }
        }
    }
}
