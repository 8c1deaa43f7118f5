package io.weir.cli.monitor;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code PORT}, which means loopback, or {@code HOST:PORT}. */
public final class PanelAddress implements ITypeConverter<InetSocketAddress> {
    private static final int LAST_PORT = 65_535;

    @Override
    public InetSocketAddress convert(String text) {
        int colon = text.lastIndexOf(':');
        String digits = text.substring(colon + 1);
        if (!digits.matches("\\d{1,5}") || Integer.parseInt(digits) > LAST_PORT) {
            throw new TypeConversionException(
                    "'" + text + "' is not PORT or HOST:PORT, with a port from 0 to " + LAST_PORT);
        }
        int port = Integer.parseInt(digits);
        InetSocketAddress address = colon <= 0
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                : new InetSocketAddress(text.substring(0, colon), port);
        if (address.isUnresolved()) {
            throw new TypeConversionException("the host of '" + text + "' is not known");
        }
        return address;
    }
}
