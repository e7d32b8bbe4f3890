package gclens.test;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Runs each command on standard input and prints "done". Exits at the end of the input. */
public class Workload {
    static volatile Object sink;
    static volatile long counter;
    static byte[] retained;

    static void burnCpu() {
        while (true)
            counter++;
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String command = ""; command != null; command = input.readLine()) {
            if (command.equals("gc")) {
                System.gc();
            } else if (command.equals("allocate")) {
                for (int index = 0; index < 10_000; ++index)
                    sink = new byte[10_000];
            } else if (command.equals("retain")) {
                retained = new byte[20_000_000];
            } else if (command.equals("spin")) {
                Thread thread = new Thread(Workload::burnCpu, "spinner");
                thread.setDaemon(true);
                thread.start();
            }
            System.out.println("done");
        }
    }
}
